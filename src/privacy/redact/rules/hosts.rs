//! Rules for the names of hosts that have no domain: by their place in a line, and by their shape.

use super::{Kind, PUBLIC_URL, Rule};

/// What the nodes of clusters are called, before their number.
const NODE_WORDS: &str = "node|login|compute|batch|uan|cn";

/// Large machines whose nodes have the machine's name and a number.
const MACHINES: &str = "frontier|summit|crusher|borg|tioga|tuolumne|elcap|rzadams|rzvernal|lassen|\
                        lrdn|jwb|jrc|gpua|gpub";

/// Any host's name, or a list of them such as `tern[1-4,7],gull2`.
const HOST: &str = r"[A-Za-z](?:\[\d[\d,-]*\]|[,.]?[\w-])+";

/// The same, where the first name has a number or a range.
const NUMBERED: &str = r"[a-z][a-z-]+(?:\d|\[\d+[,-][\d,-]+\])(?:\[\d[\d,-]*\]|[,.]?[\w-])*";

/// What may follow a node's name. One word alone is more likely a file's extension.
const DOMAIN: &str = r"(?:(?:\.[a-z][\w-]*){2,})?";

/// The name of a source or an object, which no host has.
const FILE: &str = r"\.(?i:c|cpp|h|f|f\d\d|o)\z";

/// Words that a number does not make a host: GPUs, CPUs, systems, compilers, types and variables.
const NO_HOSTS: &str = concat!(
    r"gfx|mi|sm_?|gh|gb|rtx|x|amd|aarch|arm|ppc|power|nvptx|rhel|sles|ubuntu|debian",
    r"|cce|gcc|[cf]lang|llvm|rocm|cuda|nvhpc|afar|real|float|complex|u?int|bf|fp|vec|array",
    r"|device|rank|task|thread|team|line|loop|step|iter|kernel|sum|tmp|test|case|var",
);

/// What looks like a numbered host and is none, such as `gfx90a`, `h200` and `gpu0`.
fn no_host() -> String {
    format!(r"\A(?i:(?:{NO_HOSTS})-?\d+[a-z]?|[abhlv]\d00|[cg]pu\d)(?:\z|_)|\Ax86|{FILE}")
}

/// `jdoe@login1:~$`, `[mpiexec@node3]`, `ssh jdoe@gateway`. Assemblers and Spack write `@` too.
pub fn login() -> Rule {
    let pair = r"[\w.:-]+@[a-z][\w.-]*";
    let places = [
        format!(r"(?:\[|\bssh )({pair})"),
        format!(r"(?:^|[^\w.:-])(?:({pair}):[~/]|([a-z][\w.]*@[a-z-]+\d+)(?:[\s>)]|$))"),
    ];
    Rule::new("account@host", Kind::Host, "@", places.join("|"))
        .public(r"@(?:got|plt|\w*(?:rel|abs)\d)")
}

/// Where nothing but a host stands, whatever its name.
pub fn in_a_sure_place() -> Rule {
    let label = concat!(
        r#"(?i:host_?name|node_?(?:name|list)|local host|server name)"?(?:=|: +)"#,
        r"|(?:\b|SUBMIT_|_O_|REMOTE_?)HOST=|--nodelist |resolve hostname |connect to host ",
    );
    let places = [
        format!(r#"(?:{label})["\x27]?({HOST})"#),
        // Slurm
        format!(r"\b(?:srun|slurmstepd): (?:error: )?({HOST}): tasks? \d"),
        format!(r"(?:\*\*\* (?:STEP|JOB) \S+ ON |(?i:node failure on) |slurmstepd-)({HOST})"),
        // Open MPI, UCX and MVAPICH
        r"(?:^|[^\w\])])\[([a-z][\w.-]+):(?: ?\d{3,}(?: ?:\d+)*\]|mpi_rank)".to_owned(),
        format!(r"(?:PID \d+|rank \d+) (?:RUNNING AT|on node|on host) ({HOST})"),
        format!(r"\[({HOST})\]\[\[\d"),
        // LSF and PALS
        format!(r"<<Starting on ({HOST})|^({HOST}): rank \d+ (?:exited|died)"),
        // Cray MPICH, Flux and NCCL
        format!(r"\[job id \S+ \[[^\[\]]*\] \[({HOST})\] -"),
        format!(r"(?:\bon|\bbroker|:) ({HOST}) \((?:shell )?rank \d+\)"),
        format!(r"^({HOST}):\d+:\d+ \[\d+\] "),
        // The system's log, and `uname -a`
        format!(r"\d:\d\d ({HOST}) kernel:|^Linux ({HOST}) \d+\.\d+\."),
    ];
    let hints = "host|node|server name|task|rank|***|#]|pid|job id|slurmstepd|][[|<<starting|\
                 kernel:|linux ";
    Rule::new("host in its place", Kind::Host, hints, places.join("|"))
        .public(format!(r"\A(?i:localhost|error|warning)\z|{FILE}"))
}

/// Where a program may print other words too, as in `host: done`. There a name needs a number, and
/// the less the place tells, the longer a number.
pub fn in_a_likely_place() -> Rule {
    let label = concat!(
        r"(?:Host|Server|Machine)s?: +|on host |hostname = |[Nn]odes?(?:\(s\))?(?:=|:? +)",
        r"|(?:[Rr]unning|[Rr]ank \d+|exited|died) on |host\(s\) <(?:\d+\*)?",
    );
    let long = r"(?:\d\d|\[\d\d+[,-][\d,-]+\])[\w-]*(?:,[a-z][\w-]*\d)*";
    let places = [
        format!(r#"\b(?:{label})["\x27]?({NUMBERED})"#),
        format!(r"\b(?:on|[Cc]onnect\w* to|Hello from) ([a-z][a-z-]+{long}{DOMAIN})"),
        // PALS, libfabric, rsync and PSM
        format!(
            r"(?:^|[ >])({NUMBERED}|[a-z]\d[\w.-]*)(?::(?: ?(?i:rank|task|pid) ?\d|[~/])|\.\d+PSM)"
        ),
        // pdsh and other parallel shells
        r"(?:^(?: *\d+: )?|<warn> )([a-z][a-z-]*[a-z]\d{3,}): [A-Za-z]".to_owned(),
        // The server in the id of a PBS job
        r"\b\d{3,}\.([a-z][\w-]*pbs[\w-]*)".to_owned(),
    ];
    let hints = "host|node|server|machine|on |connect|hello from|rank|task|pid|:/|:~|psm|##: |pbs";
    Rule::new(
        "numbered host in its place",
        Kind::Host,
        hints,
        places.join("|"),
    )
    .public(no_host())
}

/// Names that are nodes wherever they stand. ROCm's `GPU node-4` is none.
pub fn numbered_node() -> Rule {
    // HPE Cray's, even inside a longer name: nid001234, x3005c0s1b0n0
    let cray = r"nid\d{4,}|x\d+c\d+s\d+b\d+(?:n\d+)?(?:h\d)?";
    let shapes = [
        // By rack and position: c17n04, r1i0n3, rack4n13, c301-001
        r"[a-z][a-z]?\d+(?:[a-z]\d+n\d+|(?:-\d+)?n\d\d+)\b|rack\d+n\d+|[a-z]\d{3}-\d{3}\b"
            .to_owned(),
        format!(r"(?:{NODE_WORDS}|{MACHINES})-?\d\d+(?:-\d+)*\b|login\d\b|gpu-?\d{{3,}}\b"),
        // Any word with a long padded number, and a Slurm range
        r"[a-z]{3,}0\d{3,}\b|[a-z][a-z-]+\[(?:0\d+|\d{3,})[,-][\d,-]+\]".to_owned(),
    ];
    let shapes = shapes.join("|");
    // The extension is taken along so that a file can be told from a host.
    let whole = format!(r"(?:[A-Za-z][A-Za-z\d]*-){{0,3}}(?:{shapes}){DOMAIN}(?:\.[cfho]\d*\b)?");
    let find =
        format!(r"{PUBLIC_URL}|GPU node-\d+|(?:\b|_)((?:{cray}){DOMAIN})|(?:^|[^\w%-])-*({whole})");
    let hints = format!("#n#|c#s|#-#|[#|nid#|0##|gpu#|gpu-#|{NODE_WORDS}|{MACHINES}");
    Rule::new("numbered node", Kind::Host, &hints, find)
        .public(format!(r"{}|\A[a-f\d]+\z", no_host()))
}
