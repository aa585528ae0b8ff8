//! Rules for the names of hosts that have no domain: by their place in a line, and by their shape.

use super::{Kind, PUBLIC_URL, Rule};

/// What the nodes of clusters are called, before their number.
const NODE_WORDS: &str = "node|login|compute|batch|uan|cn";

/// Large machines whose nodes have the machine's name and a number.
const MACHINES: &str = "frontier|summit|crusher|borg|tioga|tuolumne|elcap|rzadams|rzvernal|lassen|\
                        lrdn|jwb|jrc|gpua|gpub";

/// Any host's name, or a list of them such as `tern[1-4,7],gull2`.
const HOST: &str = r"[A-Za-z](?:\[\d[\d,-]*\]|[,.]?[\w-])+";

/// A host or a list of hosts, where the first name has a number or a range: `tern4`, `tern[1-4]`.
const NUMBERED: &str = r"[a-z][a-z-]+(?:\d|\[\d+[,-][\d,-]+\])(?:\[\d[\d,-]*\]|[,.]?[\w-])*";

/// The domain that may follow a node's name: `.hsn.site`. It needs two words, since one alone is
/// more likely a file's extension.
const DOMAIN: &str = r"(?:(?:\.[a-z][\w-]*){2,})?";

/// The name of a source or an object, which no host has.
const FILE: &str = r"\.(?i:c|cpp|h|f|f\d\d|o)\z";

/// Words that a number does not make a host: GPUs, CPUs, systems, compilers, types and variables.
const NO_HOSTS: &str = concat!(
    r"gfx|mi|sm_?|gh|gb|rtx|x|amd|aarch|arm|ppc|power|nvptx|rhel|sles|ubuntu|debian",
    r"|cce|gcc|[cf]lang|llvm|rocm|cuda|nvhpc|afar|real|float|complex|u?int|bf|fp|vec|array",
    r"|device|rank|task|thread|team|line|loop|step|iter|kernel|sum|tmp|test|case|var",
);

/// What looks like a numbered host and is none.
fn no_host() -> String {
    let words = [
        // `gfx90a`, `rocm-64`, `device12`
        format!(r"(?:{NO_HOSTS})-?\d+[a-z]?"),
        // NVIDIA's GPUs: `a100`, `h200`
        r"[abhlv]\d00".to_owned(),
        // `cpu0`, `gpu1`
        r"[cg]pu\d".to_owned(),
    ]
    .join("|");
    // Such a word may also start an identifier, as in `sum1_total`.
    format!(r"\A(?i:{words})(?:\z|_)|\Ax86|{FILE}")
}

/// An account at a host that has no domain. Assemblers and Spack write `@` too, so the pair counts
/// only in some places.
pub fn login() -> Rule {
    let pair = r"[\w.:-]+@[a-z][\w.-]*";
    // `[mpiexec@tern]`, `ssh jdoe@gateway`
    let after_bracket_or_ssh = format!(r"(?:\[|\bssh )({pair})");
    // `jdoe@tern:~$`
    let before_a_path = format!("({pair}):[~/]");
    // `jdoe@gull3`
    let with_a_number = r"([a-z][\w.]*@[a-z-]+\d+)(?:[\s>)]|$)";
    let start_of_word = r"(?:^|[^\w.:-])";
    let find = format!("{after_bracket_or_ssh}|{start_of_word}(?:{before_a_path}|{with_a_number})");
    // Relocations in assembly: `puts@plt`, `sym@rel32`
    let relocation = r"@(?:got|plt|\w*(?:rel|abs)\d)";
    Rule::new("account@host", Kind::Host, "@", find).public(relocation)
}

/// A name of any shape, in a place where nothing but a host stands.
pub fn in_a_sure_place() -> Rule {
    let label = concat!(
        // `Hostname: `, `SLURM_JOB_NODELIST=`, `"node_name": `
        r#"(?i:host_?name|node_?(?:name|list)|local host|server name)"?(?:=|: +)"#,
        // `HOST=` and `PBS_O_HOST=`, but not `RAN_ON_HOST=`
        r"|(?:\b|SUBMIT_|_O_|REMOTE_?)HOST=",
        // Slurm's option, and the errors of ssh
        r"|--nodelist |resolve hostname |connect to host ",
    );
    let places = [
        format!(r#"(?:{label})["\x27]?({HOST})"#),
        // Slurm: `srun: error: tern: task 0`
        format!(r"\b(?:srun|slurmstepd): (?:error: )?({HOST}): tasks? \d"),
        // Slurm: `*** JOB 4 ON tern`, `Node failure on tern`, `slurmstepd-tern`
        format!(r"(?:\*\*\* (?:STEP|JOB) \S+ ON |(?i:node failure on) |slurmstepd-)({HOST})"),
        // Open MPI, UCX and MVAPICH: `[tern:04471]`, `[tern:4471 :0:4471]`, `[tern:mpi_rank_0]`.
        // After a word or a bracket it would be a section of an array.
        r"(?:^|[^\w\])])\[([a-z][\w.-]+):(?: ?\d{3,}(?: ?:\d+)*\]|mpi_rank)".to_owned(),
        // MPI launchers: `PID 4471 RUNNING AT tern`, `PID 0 on node tern`
        format!(r"(?:PID \d+|rank \d+) (?:RUNNING AT|on node|on host) ({HOST})"),
        // Open MPI: `[tern][[4471,1],0]`
        format!(r"\[({HOST})\]\[\[\d"),
        // LSF: `<<Starting on tern>>`
        format!(r"<<Starting on ({HOST})"),
        // PALS: `tern: rank 0 exited`
        format!(r"^({HOST}): rank \d+ (?:exited|died)"),
        // Cray MPICH: `[job id 1.0] [Thu Oct 1] [tern] - Abort`
        format!(r"\[job id \S+ \[[^\[\]]*\] \[({HOST})\] -"),
        // Flux: `exited on tern (rank 3)`
        format!(r"(?:\bon|\bbroker|:) ({HOST}) \((?:shell )?rank \d+\)"),
        // NCCL: `tern:4471:4471 [0] NCCL INFO`
        format!(r"^({HOST}):\d+:\d+ \[\d+\] "),
        // The system's log: `10:00:00 tern kernel:`
        format!(r"\d:\d\d ({HOST}) kernel:"),
        // `uname -a`: `Linux tern 5.14.21`
        format!(r"^Linux ({HOST}) \d+\.\d+\."),
    ];
    let hints = "host|node|server name|task|rank|***|#]|pid|job id|slurmstepd|][[|<<starting|\
                 kernel:|linux ";
    Rule::new("host in its place", Kind::Host, hints, places.join("|"))
        .public(format!(r"\A(?i:localhost|error|warning)\z|{FILE}"))
}

/// A numbered name, in a place where a program may print other words too, as in `host: done`. The
/// less the place tells, the more digits the name needs.
pub fn in_a_likely_place() -> Rule {
    let label = concat!(
        // `Host: `, `on host `, `hostname = `
        r"(?:Host|Server|Machine)s?: +|on host |hostname = ",
        // `node `, `Nodes: `, `node(s)=`
        r"|[Nn]odes?(?:\(s\))?(?:=|:? +)",
        // `Running on `, `rank 3 on `
        r"|(?:[Rr]unning|[Rr]ank \d+|exited|died) on ",
        // LSF: `host(s) <1*`
        r"|host\(s\) <(?:\d+\*)?",
    );
    // Two digits or a range of such numbers, the rest of the name, and perhaps more names
    let long_number = r"(?:\d\d|\[\d\d+[,-][\d,-]+\])[\w-]*(?:,[a-z][\w-]*\d)*";
    // PALS and libfabric (`: rank 0`), rsync (`:/home`) and PSM (`.4471PSM2`)
    let after_host = r":(?: ?(?i:rank|task|pid) ?\d|[~/])|\.\d+PSM";
    let places = [
        // `Host: tern4`
        format!(r#"\b(?:{label})["\x27]?({NUMBERED})"#),
        // `failed on tern12`, `Connected to tern[12-13]`
        format!(r"\b(?:on|[Cc]onnect\w* to|Hello from) ([a-z][a-z-]+{long_number}{DOMAIN})"),
        // `tern7: rank 0`, `g2:/home`
        format!(r"(?:^|[ >])({NUMBERED}|[a-z]\d[\w.-]*)(?:{after_host})"),
        // pdsh and other parallel shells: `tern104: Aborted`, ` 3: tern104: Killed`
        r"(?:^(?: *\d+: )?|<warn> )([a-z][a-z-]*[a-z]\d{3,}): [A-Za-z]".to_owned(),
        // The server in the id of a PBS job: `4471.tern-pbs-01`
        r"\b\d{3,}\.([a-z][\w-]*pbs[\w-]*)".to_owned(),
    ];
    let hints = "host|node|server|machine|on |connect|hello from|rank|task|pid|:/|:~|psm|##: |pbs";
    let find = places.join("|");
    Rule::new("numbered host in its place", Kind::Host, hints, find).public(no_host())
}

/// A name whose shape makes it a node, wherever it stands.
pub fn numbered_node() -> Rule {
    // HPE Cray's nodes count even inside a longer name: `job_nid001234_1`, `x3005c0s1b0n0`.
    let cray = r"nid\d{4,}|x\d+c\d+s\d+b\d+(?:n\d+)?(?:h\d)?";
    let cray_node = format!(r"(?:\b|_)((?:{cray}){DOMAIN})");

    let by_word = format!(r"(?:{NODE_WORDS}|{MACHINES})-?\d\d+(?:-\d+)*\b");
    let shapes = [
        // By rack and position: `r1i0n3`, `c17n04`, `sh03-12n07`
        r"[a-z][a-z]?\d+(?:[a-z]\d+n\d+|(?:-\d+)?n\d\d+)\b",
        // `rack4n13`, `c301-001`
        r"rack\d+n\d+|[a-z]\d{3}-\d{3}\b",
        // `node-017`, `frontier01234`
        &by_word,
        // `login4`, `gpu0412`
        r"login\d\b|gpu-?\d{3,}\b",
        // Any word with a long padded number: `tern00042`
        r"[a-z]{3,}0\d{3,}\b",
        // A Slurm range of padded or long numbers: `tern[008-011]`
        r"[a-z][a-z-]+\[(?:0\d+|\d{3,})[,-][\d,-]+\]",
    ]
    .join("|");
    // The `tern-` of `tern-login04`
    let prefixes = r"(?:[A-Za-z][A-Za-z\d]*-){0,3}";
    // The extension is taken along, so that a file such as `test0001.c` can be told from a host.
    let extension = r"(?:\.[cfho]\d*\b)?";
    let other_node = format!(r"(?:^|[^\w%-])-*({prefixes}(?:{shapes}){DOMAIN}{extension})");

    // In ROCm's errors, `GPU node-12` is a GPU.
    let find = format!(r"{PUBLIC_URL}|GPU node-\d+|{cray_node}|{other_node}");
    let hints = [
        "nid#|#s#",   // `nid001234`, `x3005c0s1b0`
        "#n#|#-#",    // `c17n04`, `c301-001`
        NODE_WORDS,   // `node-017`, `login4`
        MACHINES,     // `frontier01234`
        "gpu#|gpu-#", // `gpu0412`
        "0##|[#",     // `tern00042`, `tern[008-011]`
    ]
    .join("|");
    let hex_number = r"\A[a-f\d]+\z";
    Rule::new("numbered node", Kind::Host, &hints, find)
        .public(format!("{}|{hex_number}", no_host()))
}
