//! Rules for the names of hosts: by their domain, by their place in a line, and by their shape.

use super::{Kind, Rule};

/// The domains of vendors, trackers, standards and works of reference.
const PUBLIC_DOMAINS: &str = concat!(
    r"(?:amd|nvidia|hpe|cray|intel|ibm|arm|github|gitlab|redhat|suse|ubuntu|schedmd|stackoverflow)\.com",
    r"|(?:llvm|gnu|openmp|openacc|sourceware|debian|open-mpi|mpich|godbolt|kernel|khronos",
    r"|open-std|(?:j3|wg5)-fortran|fortran-lang|doi|arxiv|wikipedia|apache|spdx)\.org",
    r"|launchpad\.net|readthedocs\.io",
);

/// Endings that make a domain of the word before them.
const SURE_ENDINGS: &str = "gov|edu|mil|org|com|example|localdomain|de|fi|ch|fr|nl|dk|cz|eu";

/// Endings that may also be a member of a structure, as in `cfg.net`, and so need two words before
/// them. Countries whose code is a file's extension or a Fortran operator are left out.
const OTHER_ENDINGS: &str = "net|int|io|hpc|cloud|uk|it|es|se|no|be|pl|pt|lu|ie|si|gr|hu|ru|tr|il|sa|za|jp|cn|kr|tw|hk|sg|\
     au|nz|ca|us|br|mx|at|in";

/// Endings inside a site. One word before them is enough if it has a digit or a hyphen.
const LOCAL_ENDINGS: &str = "local|lan|internal|cluster";

/// What the nodes of clusters are called, before their number.
const NODE_WORDS: &str = "node|login|compute|batch|uan|cn";

/// Large machines whose nodes have the machine's name and a number.
const MACHINES: &str = "frontier|summit|crusher|borg|tioga|tuolumne|elcap|rzadams|rzvernal|lassen|\
                        lrdn|jwb|jrc|gpua|gpub";

/// Any host's name, and one with a digit in it.
const HOST: &str = r"[A-Za-z][\w.-]*\w";
const NUMBERED: &str = r"[a-z][a-z-]*\d[\w.-]*";

/// What may follow a node's name. One word alone is more likely a file's extension.
const DOMAIN: &str = r"(?:(?:\.[a-z][\w-]*){2,})?";

/// A word that only looks like a numbered host: a GPU, a CPU, a system or a type.
const NO_HOST: &str = concat!(
    r"\A(?i:localhost|error|warning|x86|(?:gfx|mi|sm_?|[abhlv]|gh|gb|rtx|i|amd|aarch|arm|ppc|nvptx|rhel|sles",
    r"|gpu|cpu|device|rank|task|thread|line|real|u?int|tmp|test|case|var)\d+[a-z]{0,2})",
    r"(?:\z|[_-])|\.(?i:c|cpp|h|f|f\d\d|o)\z",
);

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
fn web_address() -> Rule {
    let find = r#"\b(?:https?|s?ftp|ssh|git|s3)://(?:[^\s/]*@)?((?:<\w+>|[^\s"\x27`<>)])*[\w/>])"#;
    let public = format!(
        r"\A(?:{}|localhost|127\.0\.0\.1|<host>)(?:[:/?#]|\z)",
        public_domain()
    );
    Rule::new("URL", Kind::Host, "://", find)
        .public(public)
        .but_not(r"\A<host>.")
}

pub fn rules() -> Vec<Rule> {
    vec![
        web_address(),
        login(),
        domain(),
        labelled(),
        after_a_launcher(),
        numbered_by_place(),
        numbered_node(),
    ]
}

/// `jdoe@login1:~$`, `[mpiexec@node3]`, `ssh jdoe@gateway`. Assemblers and Spack write `@` too.
fn login() -> Rule {
    let pair = r"[\w.:-]+@[a-z][\w.-]*";
    let find = format!(r"(?:\[|\bssh )({pair})|\b({pair}):[~/]|\b([a-z][\w.]*@[a-z-]+\d+)(?:\s|$)");
    Rule::new("account@host", Kind::Host, "@", find).public(r"@(?:got|plt|\w*(?:rel|abs)\d)")
}

fn domain() -> Rule {
    let hints = format!(".{SURE_ENDINGS}|{OTHER_ENDINGS}|{LOCAL_ENDINGS}").replace('|', "|.");
    let sure = format!(r"(?:[\w-]+\.)*[\w-]{{3,}}\.(?i:{SURE_ENDINGS})(?:\.[a-z][a-z])?");
    let other =
        format!(r"\w[\w-]+\.(?:[\w-]+\.)*[a-z][a-z\d-]+\.(?:{OTHER_ENDINGS}|{LOCAL_ENDINGS})");
    let local = format!(r"[A-Za-z]\w+[\d-][\w-]*\.(?:{LOCAL_ENDINGS})");
    let find = format!(r"(?:^|[^\w.%-]|\.\.)((?:{sure}|{other}|{local})\b(?:\(\D)?)");
    // PTX instructions, LLVM's intrinsics, `config.cmake.in`, and a call such as `my.list.at(i)`.
    let code = r"\A(?:ld|st|cvta|llvm|omp|acc)\..*\.(?:local|internal|cluster|int|\w\w)\z|\.(?:cmake|hpp)\.in\z|\.\w\w\(.\z";
    Rule::new("domain", Kind::Host, &hints, find)
        .public(format!(r"\A(?:{})\z|{code}", public_domain()))
        .tail(r"(?:\(.)?\z")
}

/// `HOSTNAME=box`, `SLURM_NODELIST=cn[1-4]`, `Local host: cn3`, `on node cn3`. A program may print
/// `host: done`, so after such plain words a name needs a digit.
fn labelled() -> Rule {
    let sure = concat!(
        r#"(?i:host_?name|node_?(?:name|list)|local host)"?(?:=|: +)"#,
        r"|(?:\b|SUBMIT_|_O_|REMOTE_?)HOST=|--nodelist ",
    );
    let plain = r"\b(?:(?:Host|Server|Machine)s?: +|on host |[Nn]odes?(?:\(s\))?(?:=|:? +))";
    let rest_of_list = r"(?:\[[\d,-]+\]|[,.]?[\w-])*";
    let find = format!(
        r#"(?:{sure})["\x27]?([A-Za-z]\w{rest_of_list})|{plain}["\x27]?([a-z][a-z-]+\d{rest_of_list})"#
    );
    Rule::new(
        "host after its label",
        Kind::Host,
        "host|node|server|machine",
        find,
    )
    .public(NO_HOST)
}

/// Where Slurm, Flux, Open MPI, MPICH, PALS, UCX, NCCL and rsync print a host.
fn after_a_launcher() -> Rule {
    let hints = "task|rank|***|#]|# :|#:#|:/|:~|pid|job id|slurmstepd";
    let places = [
        format!(r"\b(?:srun|slurmstepd): (?:error: )?({HOST}): tasks? \d"),
        format!(r"\*\*\* (?:STEP|JOB) \S+ ON ({HOST})"),
        r"(?:^|[^\w\])])\[([a-z][\w.-]+): ?\d{3,} ?[\]:]".to_owned(),
        format!(r"\[job id [^\n]*\] \[({HOST})\] -"),
        format!(r"(?:PID \d+|rank \d+) (?:RUNNING AT|on node|on host) ({HOST})"),
        format!(r"\bon ({HOST}) \(rank"),
        format!(r"^({HOST}):\d+:\d+ \[\d+\] "),
        format!(r"(?:^| )({NUMBERED}):(?: ?(?:rank|task|pid) ?\d|[~/])"),
        format!(r"(?:^|[^\w-])slurmstepd-({HOST})"),
    ];
    Rule::new(
        "host after a launcher's prefix",
        Kind::Host,
        hints,
        places.join("|"),
    )
    .public(NO_HOST)
}

/// A name with a long number, after a word that leads to a place: `died on tern1042`.
fn numbered_by_place() -> Rule {
    let find = format!(r"\b(?:on|(?i:connect)\w* to) ([a-z][a-z-]+\d{{3,}}[\w-]*{DOMAIN})");
    Rule::new("numbered host", Kind::Host, "on |connect", find).public(NO_HOST)
}

/// Names that are nodes wherever they stand. ROCm's `GPU node-4` is none.
fn numbered_node() -> Rule {
    // HPE Cray's, even inside a longer name: nid001234, x3005c0s1b0n0
    let cray = r"nid\d{4,}|x\d+c\d+s\d+b\d+(?:n\d+)?(?:h\d)?";
    let shapes = [
        // By rack and position: c17n04, r1i0n3, rack4n13, c301-001
        r"(?:[a-z]|rack)\d+(?:[a-z]\d+n\d+|n\d\d+)\b|rack\d+n\d+|[a-z]\d{3}-\d{3}\b".to_owned(),
        format!(r"(?:{NODE_WORDS})-?\d\d+(?:-\d+)*\b|login\d\b|(?:{MACHINES})-?\d\d+\b"),
        // Any word with a long padded number, and a Slurm range
        r"[a-z]{3,}0\d{3,}\b|[a-z][a-z-]+\[(?:0\d+|\d{3,})[,-][\d,-]+\]".to_owned(),
    ];
    let shapes = shapes.join("|");
    let find = format!(
        r"GPU node-\d+|(?:\b|_)((?:{cray}){DOMAIN})|(?:^|[^\w%])((?:{shapes}){DOMAIN}(?:\.[cfho]\d*\b)?)"
    );
    let hints = format!("#n#|c#s|#-#|[#|nid#|0##|{NODE_WORDS}|{MACHINES}");
    Rule::new("numbered node", Kind::Host, &hints, find).public(format!(r"{NO_HOST}|\A[a-f\d]+\z"))
}
