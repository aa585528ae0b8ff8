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

/// A public domain, with at most two words of letters before it: `forums.developer.nvidia.com` is
/// public, but `node12.us.cray.com` is a host.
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

/// `https://git.lab.example/jdoe/project`. All after the scheme goes, since the path of a URL on a
/// private server names people and projects.
pub fn web_address() -> Rule {
    let scheme = r"\b(?:https?|s?ftp|ssh|git|s3)://";
    let credentials = r"(?:[^\s/]*@)?";
    // It may hold a placeholder, and it ends before a quote, a bracket or a full stop.
    let host_and_path = r#"(?:<\w+>|[^\s"\x27`<>)])*[\w/>]"#;
    let find = format!("{scheme}{credentials}({host_and_path})");

    let public_host = format!(r"{}|localhost|127\.0\.0\.1|<host>", public_domain());
    let end_of_host = r"[:/?#]|\z";
    Rule::new("URL", Kind::Host, "://", find)
        .public(format!(r"\A(?:{public_host})(?:{end_of_host})"))
        // A host that is redacted already still has a private path after it.
        .but_not(r"\A<host>.")
}

/// `tern.lab.gov`, `box.uni.ac.uk`, `janes-laptop.local`
pub fn domain() -> Rule {
    // Each ending with a dot before it: `.gov|.edu|...`
    let hints = format!(".{SURE_ENDINGS}|{OTHER_ENDINGS}|{LOCAL_ENDINGS}").replace('|', "|.");
    let shapes = [
        // One word or more, a sure ending, and perhaps a country: `unit.edu.au`
        format!(r"(?:[\w-]+\.)*[\w-]{{3,}}\.(?i:{SURE_ENDINGS})(?:\.[a-z][a-z])?"),
        // Two words or more, and any other ending: `uni.ac.uk`
        format!(r"\w[\w-]+\.(?:[\w-]+\.)*[a-z][a-z\d-]+\.(?:{OTHER_ENDINGS}|{LOCAL_ENDINGS})"),
        // One word with a digit or a hyphen, and a local ending: `janes-laptop.local`
        format!(r"[A-Za-z]\w+[\d-][\w-]*\.(?:{LOCAL_ENDINGS})"),
    ]
    .join("|");
    let before = r"^|[^\w.%-]|\.\.";
    // The `(i` of `my.list.at(i)` is taken along, so that a call can be told from a host. The
    // tail gives it back. `(22)` is a port.
    let start_of_call = r"(?:\(\D)?";
    let find = format!(r"{PUBLIC_URL}|(?:{before})((?:{shapes})\b{start_of_call})");

    let code = concat!(
        // PTX instructions and LLVM's intrinsics: `ld.global.ca`, `llvm.amdgcn.is.local`
        r"\A(?:ld|st|cvta|llvm|omp|acc)\..*\.(?:local|internal|cluster|int|\w\w)\z",
        // A template: `config.cmake.in`
        r"|\.(?:cmake|hpp)\.in\z",
        // A call: `my.list.at(i`
        r"|\.\w\w\(.\z",
    );
    Rule::new("domain", Kind::Host, &hints, find)
        .public(format!(r"\A(?:{})\z|{code}", public_domain()))
        .tail(r"(?:\(.)?\z")
}
