//! Rules for paths: one is private unless it is below a root that is known to be public.

use super::{Kind, PUBLIC_URL, Rule};

/// One piece of a file's name. `{NAME}+` is a whole name.
const NAME: &str = concat!(
    // A byte. Any of UTF-8 will do but C2 and E2, which start punctuation such as GCC's quotes.
    r"(?:[\w.+@%~#$\x80-\xbf\xc3-\xe1\xe3-\xf4-]",
    // A placeholder: `<user>`
    r"|<\w+>",
    // An apostrophe inside a word: `o'brien`
    r"|\x27[A-Za-z]{2})",
);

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
    // `/opt/cray/users/jdoe`
    r"/(?:homes?|[Uu]sers?|people|staff|scratch|work(?:space)?|projects?|tmp)\d*/.",
    // `/proc/self/cwd/jdoe`
    r"|\A/proc/\w+/(?:root|cwd)/.",
    // `$LLVM_BUILD/jdoe`, `${CRAY_WORK}/jdoe`
    r"|\A\$\W?\w*(?:SCRATCH|WORK|TE?MP|USER|PROJ|CACHE|DATA|SRC|BUILD)",
);

/// What vendors call their installs: folders of /opt and /usr/local, and, in capitals, variables.
const PRODUCTS: &str = "\
    rocm|amdgpu|amd|aomp|afar|hip|cray|cce|hpe|nvidia|nvhpc|cuda|pgi|intel|oneapi|llvm|clang|\
    gcc|rh|arm|ibm|aocc|hpcx|openmpi|ucx|compiler-explorer";

/// The extensions of sources, objects and libraries. Such a file's name stays when its folder goes.
const EXTENSIONS: &str = concat!(
    r"[cfhiso]|cc|cpp|cxx|cuh?|hip|hh|hpp|inc|def|td|f\d\d|for|fpp|cuf|ftn|mod|ll|bc|mlir",
    r"|ptx|cubin|fatbin|hsaco|spv|img|obj|a|dll|so(?:\.\d+)*",
);

/// The programs of toolchains, whose names stay too: `ld.lld`, `amdclang++`, `gfortran-13`.
const TOOLS: &str = concat!(
    r"(?:amd|cray|x86_64-linux-gnu-)?(?:[cf]lang(?:-new|-linker-wrapper|-offload-\w+)?|gcc|g|c",
    r"|cc|CC|ftn|gfortran|ld|ld\.\w+|lld|llc|opt|as|llvm-(?:link|objcopy|ar|mc|spirv)|cc1|cc1plus",
    r"|f951|lto1|lto-wrapper|collect2|mkoffload|nv(?:c|cc|fortran|link|vmd|dd|cpfe|acclnk)|ptxas",
    r"|fort[12]|ftnfe|optcg|i[cf]x|icpx|xfortcom|hipcc|bash|repro|a\.out)(?:\+\+)?(?:-[\d.]+)?",
);

/// The rules for paths, in the order in which they are applied.
pub fn rules() -> Vec<Rule> {
    vec![path(), windows_path(), rest_after_a_blank(), top_folder()]
}

/// The end of a private path that stays: `/repro.c`, `/clang-19`, a last slash, or a full stop.
fn tail() -> String {
    let file_or_tool = format!(r"[^/\\]+\.(?i:{EXTENSIONS})|{TOOLS}");
    // As in a backtrace: `libLLVM.so+0x1afec04`
    let offset = r"\+0x\w+";
    format!(r"(?:[/\\](?:{file_or_tool})?(?:{offset})?)?\.*\z")
}

/// These are no paths. Fortran writes slashes around an array, and around the name of a block.
const FORTRAN_SLASHES: &str = concat!(
    // `(/n/2, 1/)`
    r"\(/\w+/[\w.]+ ?,(?:[^/\n]|\w/\w)*/\)",
    // `common /c/x`, also after the `5 | ` with which a compiler quotes a line
    r"|(?:^|\|) *(?i:common|namelist) +/\w+/",
);

/// What may stand before a path.
const BEFORE_A_PATH: &str = concat!(
    // Not a word or a closing bracket, after which a slash divides
    r"^|[^\w/.+*)\]]",
    // An escape in a string: `\n`
    r"|\\[nt]",
    // CMake repeats a source's whole path below `NAME.dir`.
    r"|\.dir",
    // A flag: `-I`, `-isystem`
    r#"|(?:^|[\s"\x27,=])-[A-Za-z]+"#,
);

/// These start a path whatever stands before them: `../`, `.../`, `/home/`, `/scratch2/`.
const SURE_START: &str = r"\.\.\.?/|/(?:homes?|[Uu]sers|scratch)\d*/";

/// A path with forward slashes that starts at the root, a home, a variable or `..`.
fn path() -> Rule {
    // Any more folders, and the last name
    let rest = format!("(?:(?:{NAME}|{IN_FOLDER})*/)?{NAME}*");
    let places = [
        // Passed over, since they have no group
        FORTRAN_SLASHES.to_owned(),
        PUBLIC_URL.to_owned(),
        // Of `-I/data/jdoe/inc`, the group has `/data/jdoe/inc`.
        format!("(?:{BEFORE_A_PATH})((?:{}){rest})", start_of_a_path()),
        // Of `obj/../jdoe/a.c`, the group has `../jdoe/a.c`.
        format!("((?:{SURE_START}){rest})"),
    ];
    let find = places.join("|");
    Rule::new("path", Kind::Dir, "/", find)
        .public(public_path())
        .but_not(PER_USER)
        .tail(tail())
}

/// How a path starts: `/data/j`, `~jdoe/`, `<home>/` or `$SCRATCH/`.
fn start_of_a_path() -> String {
    // From the root it needs two parts: `/data/j`, or JSON's `/data\/j`.
    let from_root = format!(r"/+{NAME}+\\?/+(?:{NAME}|\*)");
    let home = r"~(?:[A-Za-z][\w.-]*)?";
    let placeholder = r"<\w+>";
    let variable = r"\$[{(]?[A-Za-z_]\w*[})]?";
    format!("{from_root}|(?:{home}|{placeholder}|{variable})/")
}

/// What [`path`] finds and may stay: a path below a public root, or slashes that are no path.
fn public_path() -> String {
    // `/opt/rocm-6.4.3`, `/usr/local/cuda`
    let install = format!(r"/(?:opt|usr/local)/(?i:{PRODUCTS})(?:[_-]?\d[\w.]*|-afar[\w.-]*)?");
    // `$GCC`, `${ROCM_PATH}`, `$ORIGIN`, and the sentinels in `!$omp/!$acc`
    let variable = format!(r"\$[{{(]?(?i:(?:{PRODUCTS})(?:ROOT|[\d_]\w*)?|origin|omp|acc)[}})]?");
    // `..` may only lead to another folder of the install, as in `bin/../lib`.
    let up = r"(?:\.\./+)+(?:bin|lib\w*|include|share|\w+-(?:linux-gnu|none|amdhsa))";
    // Between two slashes stands a plain name, `.`, nothing, or that way up.
    let part = format!(r"\.?[\w+-][\w.+@-]*|\.?|{up}");
    let below_a_root = format!(r"/*(?:{SYSTEM_ROOTS}|{install}|{variable})(?:/(?:{part}))*\.?");

    let arithmetic = concat!(
        // Division by letters and numbers: `/2/n`
        r"(?:/(?:\w|[\d.]+))+",
        // Fortran's joining of strings: `//name//trim(b)`
        r"|//\w+//.*",
        // The end of a C++ type, divided: `<int>/2`
        r"|<\w+>/\d+",
    );
    format!(r"\A(?:{below_a_root}|{arithmetic})\z")
}

/// `C:\Users\jdoe\repro.c`, `\\server\share\repro.c`. With forward slashes, [`path`] finds it.
fn windows_path() -> Rule {
    // `C:`, `\\server`, `..` or `%USERPROFILE%`
    let start = r"[A-Za-z]:|\\\\[\w.-]+|\.\.|%\w+%";
    let find = format!(r"(?:^|[^\w\\%])((?:{start})(?:\\+{NAME}+)+)");
    // `A:\n` and `...\t` are parts of strings in C.
    let escape_in_a_string = r"\A.[:.]\\[nt](?:[^a-z].*|[^\\]*)\z";
    Rule::new("Windows path", Kind::Dir, r"\", find)
        .public(escape_in_a_string)
        .tail(tail())
}

/// `<dir> Doe/repro.c`, which is left of `/Users/Jane Doe/repro.c` once the rules above have taken
/// its first part for the whole path.
fn rest_after_a_blank() -> Rule {
    // The ` New` of `/My New Project/`
    let capitalised_words = "(?: [A-Z][a-z]+)*";
    let word_and_more_path = format!(r" \w{NAME}+(?:[/\\]+{NAME}+)+");
    let find = format!("(<dir>(?:{capitalised_words}{word_and_more_path})+)");
    Rule::new("path with a blank", Kind::Dir, "/|\\", find).tail(tail())
}

/// A path of one part: `cannot enter /jdoe`, `HOME=/jdoe`. `/count` may as well be a division, so
/// the words before it must tell.
fn top_folder() -> Rule {
    let before = r#"\b(?:in|to|at|from|under|enter|open|access|directory):? ["\x27`]?|[A-Z]="#;
    let find = format!(r"(?:{before})(/[A-Za-z][\w.-]+/?)");
    let public = concat!(
        // With a second slash it is a Fortran block, `/shared/`, or a path that has been judged.
        r"/\z",
        // The folders that every system has
        r"|\A/(?:s?bin|lib\d*|usr|opt|etc|dev|proc|sys|tmp|var|home|scratch)\b",
    );
    Rule::new("folder at the top", Kind::Dir, "/", find)
        .public(public)
        .tail(tail())
}
