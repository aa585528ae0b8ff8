//! Rules for domain names, and for the URLs that have them.

use super::{Kind, PUBLIC_URL, Rule};

/// The domains of vendors, trackers, standards and works of reference.
const PUBLIC_DOMAINS: &str = concat!(
    r"(?:amd|nvidia|hpe|cray|intel|ibm|arm|redhat|suse|ubuntu|schedmd",
    r"|github|gitlab|stackoverflow)\.com",
    r"|(?:llvm|gnu|openmp|openacc|sourceware|debian|open-mpi|mpich|godbolt|kernel|khronos",
    r"|open-std|(?:j3|wg5)-fortran|fortran-lang|doi|arxiv|wikipedia|apache|spdx)\.org",
    r"|launchpad\.net|readthedocs\.io",
);

/// Endings that make a domain of the word before them.
const SURE_ENDINGS: &str = "gov|edu|mil|org|com|example|localdomain|de|fi|ch|fr|nl|dk|cz|eu";

/// Endings that may also be a member of a structure, as in `cfg.net`, and so need two words before
/// them. Countries whose code is a file's extension or a Fortran operator are left out.
const OTHER_ENDINGS: &str = "\
    net|int|io|hpc|cloud|uk|it|es|se|no|be|pl|pt|lu|ie|si|gr|hu|ru|tr|il|sa|za|jp|cn|kr|tw|hk|\
    sg|au|nz|ca|us|br|mx|at|in";

/// Endings inside a site. One word before them is enough if it has a digit or a hyphen.
const LOCAL_ENDINGS: &str = "local|lan|internal|cluster";

/// Only the usual names below a public domain are public: `node12.us.cray.com` is a host.
fn public_domain() -> String {
    format!(r"(?:[a-z]+\.){{0,2}}(?:{PUBLIC_DOMAINS})")
}

/// Whether a domain may end in this word.
pub fn is_domain_ending(label: &str) -> bool {
    let lists = [SURE_ENDINGS, OTHER_ENDINGS, LOCAL_ENDINGS];
    lists
        .iter()
        .flat_map(|list| list.split('|'))
        .any(|ending| ending.eq_ignore_ascii_case(label))
}

/// A URL on a private server goes whole, for its path names people and projects.
pub fn web_address() -> Rule {
    let find = r#"\b(?:https?|s?ftp|ssh|git|s3)://(?:[^\s/]*@)?((?:<\w+>|[^\s"\x27`<>)])*[\w/>])"#;
    let public = format!(
        r"\A(?:{}|localhost|127\.0\.0\.1|<host>)(?:[:/?#]|\z)",
        public_domain()
    );
    Rule::new("URL", Kind::Host, "://", find)
        .public(public)
        .but_not(r"\A<host>.")
}

pub fn domain() -> Rule {
    let hints = format!(".{SURE_ENDINGS}|{OTHER_ENDINGS}|{LOCAL_ENDINGS}").replace('|', "|.");
    let sure = format!(r"(?:[\w-]+\.)*[\w-]{{3,}}\.(?i:{SURE_ENDINGS})(?:\.[a-z][a-z])?");
    let other =
        format!(r"\w[\w-]+\.(?:[\w-]+\.)*[a-z][a-z\d-]+\.(?:{OTHER_ENDINGS}|{LOCAL_ENDINGS})");
    let local = format!(r"[A-Za-z]\w+[\d-][\w-]*\.(?:{LOCAL_ENDINGS})");
    let find = format!(r"{PUBLIC_URL}|(?:^|[^\w.%-]|\.\.)((?:{sure}|{other}|{local})\b(?:\(\D)?)");
    let code = concat!(
        // PTX instructions and LLVM's intrinsics
        r"\A(?:ld|st|cvta|llvm|omp|acc)\..*\.(?:local|internal|cluster|int|\w\w)\z",
        // `config.cmake.in`, and a call such as `my.list.at(i)`
        r"|\.(?:cmake|hpp)\.in\z|\.\w\w\(.\z",
    );
    Rule::new("domain", Kind::Host, &hints, find)
        .public(format!(r"\A(?:{})\z|{code}", public_domain()))
        .tail(r"(?:\(.)?\z")
}
