//! Tells a name that could be a person's or a machine's from one that anybody might use.

/// Names that belong to nobody in particular, with a space between them.
pub const GENERIC: &str = "\
    user users username name test tests testing runner localhost localdomain root admin ubuntu \
    debian guest home host node login master main head compute server build builder builds work \
    workspace data shared share public common default project projects scratch temp cache local \
    docker jenkins gitlab github vagrant nobody linux linuxbrew spack software apps tools opt src \
    repro example demo output results device target none unknown";

/// Whether a name is one of the [`GENERIC`] ones, in any letter case.
pub fn is_generic(name: &str) -> bool {
    GENERIC
        .split(' ')
        .any(|word| word.eq_ignore_ascii_case(name))
}

/// Whether a name is rare enough to be replaced wherever it stands as a word, without mangling
/// other text. Such a name is not short, not generic, and not a plain number.
pub fn is_distinctive(name: &str) -> bool {
    name.chars().count() >= 4
        && name.contains(|c: char| c.is_alphabetic() || c == '.')
        && !is_generic(name)
}
