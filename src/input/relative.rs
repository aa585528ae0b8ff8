//! Paths that people write in a catalog, relative to one of its folders.

use relative_path::RelativePath;

/// `path` seen from `folder`, without `.` and `..`, and with `/` where Windows has `\`.
/// `None` if it is absolute, or climbs out of the root.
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
