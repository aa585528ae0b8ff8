//! Rules for passwords, tokens, accounts, and e-mail and IP addresses.

use super::{Kind, Reach, Rule};

/// What follows `NAME=`: a quoted text, or a word.
const VALUE: &str = r#"(?:"([^"\n]+)"|\x27([^\x27\n]+)\x27|([^\s"\x27`]+))"#;

/// Matches a value that tells nothing.
fn empty_value() -> String {
    let harmless_starts = [
        // A variable: `$TOKEN`, `${TOKEN}`, `$(cat`, `%TOKEN%`
        r"\$[{(A-Za-z_]|%\w+%",
        // A placeholder: `<secret>`, or the `<your` of `<your token>`
        r"<[A-Za-z_ -]*(?:>|\z)",
        // A format: `%s\n`, `%8.3f`
        r"%[\d.*l-]*[a-z](?:\\|[\s,;)]|\z)",
        // The rest of `==`
        "=",
    ]
    .join("|");
    let harmless_wholes = [
        // An argument or a mask: `$1`, `****`
        r"\$\d?|\*+",
        // One character, a count or a time: `T`, `256`, `0.12s`
        r"\w|\d{1,3}|\d+\.\d+s?",
        // A switch or a verdict
        "true|false|yes|no|on|off|null|none|ok|(?:pass|fail)(?:ed)?",
    ]
    .join("|");
    // A whole value may have punctuation after it.
    format!(r"\A(?:{harmless_starts})|\A(?i:{harmless_wholes})\W*\z")
}

/// The rules of this module, in the order in which they are applied.
pub fn rules() -> Vec<Rule> {
    vec![
        credentials(),
        token(),
        authorization(),
        secret_variable(),
        account(),
        licence_server(),
        remote_path(),
        email(),
        ipv4(),
        ipv6(),
    ]
}

/// `https://jdoe:hunter2@server/`
fn credentials() -> Rule {
    // The password may hold an `@`, or else a `/`.
    let find = r#"://([^\s/"]+|[^\s/:"]+:[^\s@"]+)@"#;
    // `git`, what is redacted already, and a variable: `$TOKEN`, `oauth2:${TOKEN}`
    let public = r"\A(?:git|<secret>|(?:[\w-]+:)?\$\{?\w+\}?)\z";
    Rule::new("credentials in a URL", Kind::Secret, "@", find)
        .public(public)
        .reach(Reach::Code)
}

/// The tokens of well-known services, and the body of a private key.
fn token() -> Rule {
    let hints = "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|nvapi-|xox|akia|asia|aiza|hf_|npm_|\
                 sk-|pypi-|eyj|private key";
    let tokens = [
        // GitHub
        r"gh[pousr]_[A-Za-z0-9]{7,}",
        // GitHub, GitLab, NVIDIA and Slack
        r"(?:github_pat_|glpat-|nvapi-|xox[a-z]-)[\w.-]{6,}",
        // AWS
        r"A[KS]IA[0-9A-Z]{16}\b",
        // Hugging Face and npm
        r"(?:hf|npm)_[A-Za-z0-9]{20,}",
        // API keys that start with `sk-`, PyPI and Google
        r"(?:sk-|pypi-|AIza)[\w-]{20,}",
        // A JSON Web Token
        r"eyJ[\w-]+\.[\w-]+\.[\w-]*",
    ]
    .join("|");
    // A line of base64, in which JSON writes `\n` for a line end; or a header of an encrypted key
    let key_line = r"(?:(?:Proc-Type|DEK-Info|Version|Comment): .*|[\w+/=\\]+)";
    // Further lines may be indented, as in YAML, or follow a blank one.
    let key = format!(r"{key_line}(?:\n\s*{key_line}$)*");
    let before_key = r"BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-+(?:\s|\\n)+";
    let find = format!(r"\b({tokens})|{before_key}({key})");
    Rule::new("token", Kind::Secret, hints, find).reach(Reach::Code)
}

/// HTTP's header: `Authorization: Bearer abc`, also as JSON has it.
fn authorization() -> Rule {
    let header = r#"(?i:authorization)["\x27]?: ?["\x27]?"#;
    // `abc`, or `response="abc"`. In JSON's `"abc==", `, the quote after `=` opens no value.
    let word = r#"(?:="[^"\s,}][^"\n]*"|[^\s"\x27`,])+"#;
    let list_of_words = format!("{word}(?:, ?{word})*");
    // The first of these that fits is taken.
    let credentials = [
        // The name of a usual scheme stays.
        format!("(?i:bearer|basic|token) ({list_of_words})"),
        // Another first word may be a scheme or the secret itself, so it goes too.
        format!("({word}(?: {list_of_words})?)"),
    ];
    let find = format!("{header}(?:{})", credentials.join("|"));
    Rule::new("HTTP authorization", Kind::Secret, "authorization", find)
        .public(empty_value())
        .reach(Reach::Links)
}

/// `GITHUB_TOKEN=...`, `password: ...`, `Bearer ...`. Compilers speak of tokens
/// too, so that word counts only in capitals, in quotes, or right before `=`.
fn secret_variable() -> Rule {
    let hints = "token|secret|passw|passphrase|_pass|_pwd|_pat=|credential|_key|-key|apikey|\
                 accesskey|privatekey|_auth|bearer|jwt|curl ";
    let label = concat!(
        // In capitals: `GITHUB_TOKEN=`, `API_KEY2 = `, `SECRET_OF_CI: `
        r"(?:TOKEN|SECRET|PASSW(?:OR)?D|CREDENTIAL|_KEY|_AUTH|JWT)",
        r"S?\d*(?:_[A-Z\d_]+)?(?: = |: |=)",
        // In any case: `password: `, `api_key = `, `"auth-token": `
        r#"|(?i:passw(?:or)?d|passphrase|secret|(?:api|access|secret|private)[_-]?key"#,
        r#"|(?:access|auth|api|private)[_-]token)["\x27]?(?: ?= ?|: ?)"#,
        // Only right before `=`, or in JSON: `token=`, `MY_PASS=`, `"token": `
        r#"|(?:[Tt]oken|[A-Z]_PASS|_PWD|_PAT)=|"token": ?"#,
        // Options: `--password `, `curl -s -u `
        r"|--(?:token|password) |\bcurl (?:\S+ )*?-u ",
        // A token without its HTTP header
        r"|\bBearer ",
    );
    let find = format!("(?:{label}){VALUE}");
    Rule::new("value of a secret variable", Kind::Secret, hints, find)
        .public(empty_value())
        .reach(Reach::Links)
}

/// `USER=jdoe`, `--account=cfd154`, `uid=4471(jdoe)`, `for user 'jdoe'`
fn account() -> Rule {
    let starts_of_modes = "-rw|-r-|--w|---|drw|dr-|d-w|d--|lrw|lr-|l-w|l--";
    let hints = format!("user|logname|account|project|uid=|gid=|groupid|sbatch|{starts_of_modes}");
    let label = concat!(
        // `USER=`, `SLURM_JOB_ACCOUNT=`, `PROJECT_ID: `
        r"(?:\b|_)(?:USER(?:NAME)?|LOGNAME|ACCOUNT|PROJECT)(?:_?(?:ID|NAME))?(?: = |=|: )",
        // `UserId=`, `"username": `
        r#"|(?i:\b(?:user_?(?:name|id)?|groupid|account)(?:=|": ))"#,
        // `Username: `
        r"|\b(?:User(?:name)?|Account): +",
        // `--user `, `uid=4471(`, `#SBATCH -A `
        r"|--(?:user|account) |\b[ug]id=\d+\(|#SBATCH +-A *",
    );
    let after_label = format!(r#"(?:{label})["\x27]?(\w[\w.@-]*)"#);
    let places = [
        after_label.as_str(),
        // In quotes or brackets: `user 'jdoe'`, `user <jdoe>`
        r#"\b(?:[Uu]ser|[Aa]ccount) ["\x27<](\w[\w.-]*)"#,
        // `quota exceeded for user jdoe`, but not `a mask for user stack`
        r"(?:exceeded|denied|failed|reached|limit|quota|jobs?) for (?:user|account) (\w[\w-]*)",
        // The owner and the group in `ls -l`: `-rw-r--r-- 1 jdoe cfd154`
        r"^[dl-][r-][w-][rwxsStT-]{7}\S? +\d+ +(\w\S* +\S+)",
    ];
    Rule::new("account", Kind::User, &hints, places.join("|"))
        .public(format!(r"{}|\Auser\z", empty_value()))
}

/// `27000@licence1`
fn licence_server() -> Rule {
    let find = r"(?:^|[^\w.@-])(\d{3,5}@[A-Za-z\d][\w-]*(?:\.[\w-]+)*)";
    Rule::new("port@server", Kind::Host, "#@", find)
        .public(r"@(?:\d+|localhost)\z")
        .reach(Reach::Links)
}

/// `git@server:jdoe/llvm.git`, as compilers print in their version.
fn remote_path() -> Rule {
    let account_and_server = r"[\w.+%-]+@[\w.-]+";
    // It has a slash, or ends in `.git`.
    let path = r"\w[\w.+-]*(?:/[\w./+-]*|\.git)";
    let find = format!(r"(?:^|[^\w.+%-])({account_and_server}:{path})");
    Rule::new("path on a server", Kind::Host, "@", find).public(r"\Agit@git(?:hub|lab)\.com:")
}

/// `jane.doe@lab.example`
fn email() -> Rule {
    let find = r"(?:^|[^\w.+%-])([\w.+%-]+@(?:[\w-]+\.)+[A-Za-z]{2,})\b";
    let public = concat!(
        // The account that everybody clones with
        r"\Agit@git(?:hub|lab)\.com\z",
        // An intrinsic in LLVM's IR, or a version in Spack: `@llvm.amdgcn`, `llvm@17.0.git`
        r"|@(?:llvm\.[a-z]{4}|\d+\.\d)",
    );
    Rule::new("e-mail address", Kind::Email, "@", find).public(public)
}

/// [`ipv4`] finds runs of numbers, of which those stay that have one of these anywhere in them.
const SIGNS_OF_A_HARMLESS_NUMBER: &str = concat!(
    // A number that is too high: `10.1.2024.3`, `10.1.300.3`, `10.1.270.3`
    r"\d{4}|[3-9]\d\d|2[6-9]\d",
    // A letter: `10.1.2.3rc1`
    r"|[^\d.]",
    // A fifth number: `10.1.2.3.4`
    r"|(?:\.\d+){4}",
    // The address that every machine has: `127.0.0.1`, `0.0.0.0`
    r"|\A(?:127|0)\.",
);

/// `10.128.3.44`. Versions and sections of a specification have four numbers too. So an address is
/// one that stands where addresses do, or else one whose first number is too high for a version.
fn ipv4() -> Rule {
    // Four numbers or more, so that no address is found inside a longer run of them
    let numbers = r"\d+(?:\.\d+){3,}";
    // `\xa7` is the last byte of `§`.
    let version_label =
        r"(?i:version|release|sections?|driver|\xa7|cuda|rocm|open(?:mp|acc))\W{0,2}";
    let address_label =
        r"://|@|SSH_\w+=|(?i:\b(?:connect\w* (?:to|from)|ip|addr(?:ess)?|inet|host|server)\W{1,2})";
    let places = [
        // Passed over: `section 10.2.1.1`
        format!("{version_label}{numbers}"),
        // `inet 9.1.2.3`
        format!("(?:{address_label})({numbers})"),
        // With a port: `18.4.5.6:22`
        format!(r"\b({numbers}):\d\d"),
        // The first number is 10, or 30 and up: `192.168.1.7`
        r"(?:^|[^\w./-])((?:10|[3-9]\d|\d\d\d)(?:\.\d+){3,}\w*)".to_owned(),
    ];
    Rule::new("IPv4 address", Kind::Address, ".#", places.join("|"))
        .public(SIGNS_OF_A_HARMLESS_NUMBER)
        .reach(Reach::Links)
}

/// `2001:db8:0:1:2:3:4:5`, `fe80::1ff:fe23`
fn ipv6() -> Rule {
    // That of a global address, or of a local one
    let first_group = r"(?i:2[\da-f]{3}|f[cde][\da-f]{2})";
    let other_groups = r"(?::[\da-fA-F]{0,4}){2,7}";
    let find = format!(r"\b({first_group}{other_groups})\b");
    let public = concat!(
        // Without `::` an address has eight groups. Fewer are a time or a place in a file.
        r"\A\w+(?::\w+){2,6}\z",
        // A section of an array: `a(2000::2)`
        r"|\A\d+::\d+\z",
    );
    Rule::new(
        "IPv6 address",
        Kind::Address,
        "::|:#|:a|:b|:c|:d|:e|:f",
        find,
    )
    .public(public)
    .reach(Reach::Links)
}
