//! Relative paths, as text with `/`.

/// `path` seen from `folder`, without `.` and `..`. `None` if it climbs out of the root.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The same for a path that a person wrote, perhaps on Windows. `None` too if it is absolute.
pub fn join_written(folder: &str, path: &str) -> Option<String> {
    let is_absolute = path.starts_with(['/', '\\']) || path.contains(':');
    join(folder, &path.replace('\\', "/")).filter(|_| !is_absolute)
}
