//! "Did you mean": the known name that a wrong one is closest to.

/// The known name that is closest to a wrong one.
pub fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong: String = wrong
        .chars()
        .take(crate::limits::NAME)
        .flat_map(char::to_lowercase)
        .collect();
    known
        .into_iter()
        .min_by_key(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), *name))
}

/// A fix that names the closest known name, and all of them when they are few.
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(wrong, known.iter().copied()) {
        Some(name) if (2..=10).contains(&known.len()) => {
            format!(
                "did you mean `{name}`? The choices are {}",
                known.join(", ")
            )
        }
        Some(name) => format!("did you mean `{name}`?"),
        None => "remove it: none is defined".to_owned(),
    }
}
