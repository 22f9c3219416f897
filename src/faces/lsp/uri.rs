//! Turns `file:` URIs into paths and back.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

pub fn to_path(uri: &str, is_windows: bool) -> Option<String> {
    let (_, rest) = uri
        .split_once(':')
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", &*rest),
    };
    let is_local = host.is_empty() || host.eq_ignore_ascii_case("localhost");
    if !is_windows {
        return is_local.then(|| path.to_owned());
    }
    let path = match path.strip_prefix('/').filter(|path| has_drive(path)) {
        Some(path) if is_local => path.to_owned(),
        _ if is_local => path.to_owned(),
        _ => format!("//{host}{path}"),
    };
    Some(path.replace('/', "\\"))
}

/// `path` is absolute.
pub fn from_path(path: &str, is_windows: bool) -> String {
    let encoded = |path: &str| utf8_percent_encode(path, ESCAPED).to_string();
    if !is_windows {
        return format!("file://{}", encoded(path));
    }
    // Windows spells a canonical path with `\\?\` before it.
    let path = path
        .replace('\\', "/")
        .replacen("//?/UNC/", "//", 1)
        .replacen("//?/", "", 1);
    if has_drive(&path) {
        format!("file:///{}{}", &path[..2], encoded(&path[2..]))
    } else {
        format!("file:{}", encoded(&path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_survive_the_trip_on_any_system() {
        for (path, is_windows, uri) in [
            (
                "/home/zoë/my rules #1/100%.rules",
                false,
                "file:///home/zo%C3%AB/my%20rules%20%231/100%25.rules",
            ),
            (
                r"C:\Zoë\my rules\a.rules",
                true,
                "file:///C:/Zo%C3%AB/my%20rules/a.rules",
            ),
            (r"\\club\share\a.rules", true, "file://club/share/a.rules"),
        ] {
            assert_eq!(from_path(path, is_windows), uri);
            assert_eq!(to_path(uri, is_windows).as_deref(), Some(path));
        }
    }

    #[test]
    fn each_editor_spells_them_its_own_way() {
        assert_eq!(
            to_path("file:///c%3A/a%20b/é.rules", true).as_deref(),
            Some(r"c:\a b\é.rules")
        );
        assert_eq!(
            to_path("file:/tmp/a.rules", false).as_deref(),
            Some("/tmp/a.rules")
        );
        assert_eq!(
            to_path("file://localhost/tmp/a.rules", false).as_deref(),
            Some("/tmp/a.rules")
        );
        assert_eq!(to_path("untitled:Untitled-1", false), None);
        assert_eq!(from_path(r"\\?\C:\a.rules", true), "file:///C:/a.rules");
        assert_eq!(
            from_path(r"\\?\UNC\club\share\a.rules", true),
            "file://club/share/a.rules"
        );
    }
}
