//! No command replaces a read-only file, or leaves a temporary one behind.

use crate::client::Server;
use crate::harness::Folder;
use serde_json::json;

const UNTIDY: &str = "x=1\n";

fn write_read_only(folder: &Folder, name: &str, text: &str) {
    let path = folder.write(name, text).path(name);
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
}

#[test]
fn a_read_only_file_is_left_as_it_is() {
    let folder = Folder::new();
    write_read_only(&folder, "r/a.rules", UNTIDY);
    folder.write("r/b.rules", "y=2\n");
    folder
        .run("fmt r")
        .exits(2)
        .reports("a.rules` is read-only");
    assert_eq!(
        [folder.read("r/a.rules"), folder.read("r/b.rules")],
        [UNTIDY, "y = 2\n"]
    );

    write_read_only(&folder, "r/vehicles/v.sheet", "An old sheet\n");
    folder
        .write("r/vehicles/v.toml", "")
        .run("test ./r --accept")
        .exits(2)
        .reports("v.sheet` is read-only");
    assert_eq!(folder.read("r/vehicles/v.sheet"), "An old sheet\n");

    let server = Server::start(&folder.path("r"));
    let mut file = server.post("open", &json!({ "file": "a.rules" })).json();
    file["text"] = "x = 2\n".into();
    let refused = server.post("save", &file);
    assert!(
        refused.status == 422 && refused.text.contains("is read-only"),
        "{refused:?}"
    );
    assert_eq!(folder.read("r/a.rules"), UNTIDY);
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_only_whole_files() {
    use std::process::{Command, Stdio};
    const FILES: usize = 400;
    let names = |folder: &Folder| -> Vec<String> {
        let entries = std::fs::read_dir(folder.path("out")).into_iter().flatten();
        entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect()
    };
    for round in 0..20 {
        let folder = Folder::new();
        folder.write("r.rules", "input x: whole = roll 1d6\n");
        let is_fmt = round % 2 == 0;
        for number in (0..FILES).filter(|_| is_fmt) {
            folder.write(&format!("out/{number:03}.rules"), UNTIDY);
        }
        let command = if is_fmt {
            "fmt out"
        } else {
            "roll ./r.rules --count 100000 --save out"
        };
        let mut child = folder
            .command(command)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let has_begun = || {
            if is_fmt {
                folder.read("out/000.rules") != UNTIDY
            } else {
                !names(&folder).is_empty()
            }
        };
        while !has_begun() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap();
        let status = child.wait().unwrap();
        assert!(
            status.code() == Some(130) || is_fmt && status.success(),
            "{command}: {status}"
        );
        for name in names(&folder) {
            let text = folder.read(&format!("out/{name}"));
            assert!(
                !name.starts_with('.') && text.contains("x") && text.ends_with('\n'),
                "{command} left {name}: {text}"
            );
        }
    }
}
