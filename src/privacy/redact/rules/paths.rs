//! Rules for paths: one is private unless it is below a root that is known to be public.

use super::{Kind, PUBLIC_URL, Rule};

/// A byte of a file's name, or a placeholder in it. Of UTF-8, all but the punctuation, such as the
/// quotes that GCC prints. An apostrophe counts inside a word.
const NAME: &str = r"(?:[\w.+@%~#$\x80-\xbf\xc3-\xe1\xe3-\xf4-]|<\w+>|\x27[A-Za-z]{2})";

/// What else a folder's name may hold. It counts only where a slash follows, so that a path ends
/// before `:12:3`, `(12)` or a comma.
const IN_FOLDER: &str = r"[/=,*&!?^(){}\[\]]|:\w|\\ ?";

/// The folders of the system.
const SYSTEM_ROOTS: &str = concat!(
    r"(?:/usr(?:/local)?)?/(?:s?bin|lib(?:32|64|exec)?|etc)|/usr(?:/local)?/(?:include|share)",
    r"|/usr/(?:tce|\w+-linux-gnu)|/proc|/sys|/path/to",
    r"|/dev/(?:null|zero|full|tty|u?random|std\w+|kfd|dri|nvidia[\w-]*)",
);

/// A folder of someone's own, or a way out to one, inside a public root.
const PER_USER: &str = concat!(
    r"/(?:homes?|[Uu]sers?|people|staff|scratch|work(?:space)?|projects?|tmp)\d*/.",
    r"|\A/proc/\w+/(?:root|cwd)/.|\A\$\W?\w*(?:SCRATCH|WORK|TE?MP|USER|PROJ|CACHE|DATA|SRC|BUILD)",
);

/// What vendors call their installs: folders of /opt and /usr/local, and, in capitals, variables.
const PRODUCTS: &str = "\
    rocm|amdgpu|amd|aomp|afar|hip|cray|cce|hpe|nvidia|nvhpc|cuda|pgi|intel|oneapi|llvm|clang|\
    gcc|rh|arm|ibm|aocc|hpcx|openmpi|ucx|compiler-explorer";

/// The last part of a path that stays: a source, an object or a library...
const EXTENSIONS: &str = concat!(
    r"[cfhiso]|cc|cpp|cxx|cuh?|hip|hh|hpp|inc|def|td|f\d\d|for|fpp|cuf|ftn|mod|ll|bc|mlir",
    r"|ptx|cubin|fatbin|hsaco|spv|img|obj|a|dll|so(?:\.\d+)*",
);

/// ...or a tool.
const TOOLS: &str = concat!(
    r"(?:amd|cray|x86_64-linux-gnu-)?(?:[cf]lang(?:-new|-linker-wrapper|-offload-\w+)?|gcc|g|c",
    r"|cc|CC|ftn|gfortran|ld|ld\.\w+|lld|llc|opt|as|llvm-(?:link|objcopy|ar|mc|spirv)|cc1|cc1plus",
    r"|f951|lto1|lto-wrapper|collect2|mkoffload|nv(?:c|cc|fortran|link|vmd|dd|cpfe|acclnk)|ptxas",
    r"|fort[12]|ftnfe|optcg|i[cf]x|icpx|xfortcom|hipcc|bash|repro|a\.out)(?:\+\+)?(?:-[\d.]+)?",
);

pub fn rules() -> Vec<Rule> {
    vec![path(), windows_path(), rest_after_a_blank(), top_folder()]
}

fn tail() -> String {
    format!(r"(?:[/\\](?:[^/\\]+\.(?i:{EXTENSIONS})|{TOOLS})?(?:\+0x\w+)?)?\.*\z")
}

fn path() -> Rule {
    // Fortran writes slashes around an array, `(/n/2, 1/)`, and around a name, `common /c/x`.
    let fortran = r"\(/\w+/[\w.]+ ?,(?:[^/\n]|\w/\w)*/\)|(?:^|\|) *(?i:common|namelist) +/\w+/";
    // After a word or a closing bracket a slash divides, unless the word is a flag such as `-I`.
    // CMake repeats a source's whole path below `NAME.dir`.
    let before = r#"^|[^\w/.+*)\]]|\\[nt]|\.dir|(?:^|[\s"\x27,=])-[A-Za-z]+"#;
    let variable = r"\$[{(]?[A-Za-z_]\w*[})]?";
    let start = format!(r"/+{NAME}+\\?/+(?:{NAME}|\*)|(?:~(?:[A-Za-z][\w.-]*)?|<\w+>|{variable})/");
    let start_anywhere = r"\.\.\.?/|/(?:homes?|[Uu]sers|scratch)\d*/";
    let rest = format!("(?:(?:{NAME}|{IN_FOLDER})*/)?{NAME}*");
    let find = format!(
        "{fortran}|{PUBLIC_URL}|(?:{before})((?:{start}){rest})|((?:{start_anywhere}){rest})"
    );
    Rule::new("path", Kind::Dir, "/", find)
        .public(public_path())
        .but_not(PER_USER)
        .tail(tail())
}

fn public_path() -> String {
    let install = format!(r"/(?:opt|usr/local)/(?i:{PRODUCTS})(?:[_-]?\d[\w.]*|-afar[\w.-]*)?");
    let variable = format!(r"\$[{{(]?(?i:(?:{PRODUCTS})(?:ROOT|[\d_]\w*)?|origin|omp|acc)[}})]?");
    // `..` may only lead to another folder of the install, as in `bin/../lib`.
    let up = r"(?:\.\./+)+(?:bin|lib\w*|include|share|\w+-(?:linux-gnu|none|amdhsa))";
    let part = format!(r"\.?[\w+-][\w.+@-]*|\.?|{up}");
    let arithmetic = r"(?:/(?:\w|[\d.]+))+|//\w+//.*|<\w+>/\d+";
    format!(r"\A(?:/*(?:{SYSTEM_ROOTS}|{install}|{variable})(?:/(?:{part}))*\.?|{arithmetic})\z")
}

/// `C:\Users\jdoe\repro.c`, `\\server\share\repro.c`. With forward slashes, [`path`] finds it.
fn windows_path() -> Rule {
    let find = format!(r"(?:^|[^\w\\%])((?:[A-Za-z]:|\\\\[\w.-]+|\.\.|%\w+%)(?:\\+{NAME}+)+)");
    // `A:\n` is the end of a string in C.
    Rule::new("Windows path", Kind::Dir, r"\", find)
        .public(r"\A.[:.]\\[nt](?:[^a-z].*|[^\\]*)\z")
        .tail(tail())
}

/// What is left of `/Users/Jane Doe/repro.c` or `/data/my runs/repro.c`, whose first part the
/// rules above take for the whole path.
fn rest_after_a_blank() -> Rule {
    let find = format!(r"(<dir>(?:(?: [A-Z][a-z]+)* \w{NAME}+(?:[/\\]+{NAME}+)+)+)");
    Rule::new("path with a blank", Kind::Dir, "/|\\", find).tail(tail())
}

/// A path of one part. `/count` may as well be a division, so the words before it must tell.
fn top_folder() -> Rule {
    let before = r#"\b(?:in|to|at|from|under|enter|open|access|directory):? ["\x27`]?|[A-Z]="#;
    let find = format!(r"(?:{before})(/[A-Za-z][\w.-]+/?)");
    Rule::new("folder at the top", Kind::Dir, "/", find)
        .public(r"/\z|\A/(?:s?bin|lib\d*|usr|opt|etc|dev|proc|sys|tmp|var|home|scratch)\b")
        .tail(tail())
}
