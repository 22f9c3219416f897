//! The files of this machine.

use crate::jobs::Files;
use crate::language::source::paths::normalised;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub struct Disk;

/// The core calls the current folder by the empty path.
fn on_disk(path: &Path) -> &Path {
    if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    }
}

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let file = std::fs::File::open(path)?;
        // The output may be going to the end of this very file, so only what is there now is read.
        let length = file
            .metadata()
            .ok()
            .filter(|about| about.is_file())
            .map_or(u64::MAX, |about| about.len());
        Ok(Box::new(file.take(length)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        std::fs::read_dir(on_disk(folder))?
            .map(|entry| Ok(folder.join(entry?.file_name())))
            .collect()
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn is_folder(&self, path: &Path) -> bool {
        on_disk(path).is_dir()
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let real = |known: &Path| {
            Some(
                on_disk(known)
                    .canonicalize()
                    .ok()?
                    .join(path.strip_prefix(known).ok()?),
            )
        };
        normalised(
            &path
                .ancestors()
                .find_map(real)
                .unwrap_or_else(|| path.to_path_buf()),
        )
    }

    #[cfg(feature = "cli")]
    fn write(
        &self,
        path: &Path,
        bytes: &[u8],
        overwrite: crate::jobs::Overwrite,
    ) -> io::Result<()> {
        // The identity follows a link, so that it is the link's target that is replaced.
        super::save::file(&self.identity(path), bytes, overwrite)
    }
}
