//! Paths that people write in a catalog, relative to one of its folders.

use relative_path::RelativePath;

/// Joins a `folder` and a `path` that somebody wrote there: `a/b` and `..\c.h` give `a/c.h`. The
/// result is `None` if the path is absolute, or climbs out of the root.
pub fn join_written(folder: &str, path: &str) -> Option<String> {
    let is_absolute = path.starts_with(['/', '\\']) || path.contains(':');
    let joined = RelativePath::new(folder).join_normalized(path.replace('\\', "/"));
    (!is_absolute && !joined.starts_with("..")).then(|| joined.into_string())
}

/// The folder of a written path: `a` for `a/b.c`, and nothing for `b.c`.
pub fn parent(path: &str) -> &str {
    path.rsplit_once(['/', '\\'])
        .map_or("", |(parent, _)| parent)
}

/// The last part of a written path.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
