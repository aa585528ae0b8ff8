//! Rules for passwords, tokens, accounts, and e-mail and IP addresses.

use super::{Kind, Reach, Rule};

/// What follows `NAME=`: a quoted text, or a word.
const VALUE: &str = r#"(?:"([^"\n]+)"|\x27([^\x27\n]+)\x27|([^\s"\x27`]+))"#;

/// A value that tells nothing: a variable, a placeholder, a count, a time or a switch.
const EMPTY_VALUE: &str = concat!(
    r"\A(?:[$<*%=]|(?i:\w|\d{1,3}|\d+\.\d+s?",
    r"|true|false|yes|no|on|off|null|none|ok|(?:pass|fail)(?:ed)?)\W*\z)",
);

pub fn rules() -> Vec<Rule> {
    vec![
        credentials(),
        token(),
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
    let find = r#"://([^\s/"]+|[^\s/:"]+:[^\s@"]+)@"#;
    Rule::new("credentials in a URL", Kind::Secret, "@", find)
        .public(r"\A(?:git|<secret>|(?:[\w-]+:)?\$\{?\w+\}?)\z")
        .reach(Reach::Code)
}

/// The tokens of well-known services, and the body of a private key.
fn token() -> Rule {
    let hints = "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|nvapi-|xox|akia|asia|aiza|hf_|npm_|\
                 sk-|pypi-|eyj|private key";
    let find = concat!(
        r"\b(gh[pousr]_[A-Za-z0-9]{7,}|(?:github_pat_|glpat-|nvapi-|xox[a-z]-)[\w.-]{6,}",
        r"|A[KS]IA[0-9A-Z]{16}\b|(?:hf|npm)_[A-Za-z0-9]{20,}|(?:sk-|pypi-|AIza)[\w-]{20,}",
        r"|eyJ[\w-]+\.[\w-]+\.[\w-]*)",
        r"|BEGIN [A-Z ]*PRIVATE KEY-+\s+([\w+/=]+(?:\n[\w+/=]+$)*)",
    );
    Rule::new("token", Kind::Secret, hints, find).reach(Reach::Code)
}

/// `GITHUB_TOKEN=...`, `password: ...`, `Authorization: Bearer ...`. Compilers speak of tokens
/// too, so that word counts only in capitals, in quotes, or right before `=`.
fn secret_variable() -> Rule {
    let hints = "token|secret|passw|passphrase|_pass|_pwd|_pat=|credential|apikey|_key|-key|_auth|\
                 authorization|bearer|jwt|curl ";
    let name = concat!(
        r"(?:TOKEN|SECRET|PASSW(?:OR)?D|CREDENTIAL|_KEY|_AUTH|JWT)",
        r"S?\d*(?:_[A-Z\d_]+)?(?: = |: |=)",
        r#"|(?i:passw(?:or)?d|passphrase|secret|(?:api|access|secret|private)[_-]?key"#,
        r#"|(?:access|auth|api|private)[_-]token)["\x27]?(?: ?= ?|: ?)"#,
        r#"|(?:[Tt]oken|[A-Z]_PASS|_PWD|_PAT)=|"token": ?"#,
        r"|--(?:token|password) |\bcurl (?:\S+ )*?-u ",
        r"|(?i:authorization: (?:bearer |basic |token )?)|\bBearer ",
    );
    let find = format!("(?:{name}){VALUE}");
    Rule::new("value of a secret variable", Kind::Secret, hints, find)
        .public(EMPTY_VALUE)
        .reach(Reach::Links)
}

/// `USER=jdoe`, `--account=cfd154`, `uid=4471(jdoe)`, `for user 'jdoe'`
fn account() -> Rule {
    let hints = "user|logname|account|project|uid=|gid=|groupid=|sbatch|-rw|-r-|drw|dr-|lrw";
    let find = concat!(
        r#"(?:(?:\b|_)(?:USER(?:NAME)?|LOGNAME|ACCOUNT|PROJECT)(?:_?(?:ID|NAME))?(?: = |=|: )"#,
        r#"|(?i:\b(?:user_?(?:name|id)?|groupid|account)(?:=|": ))|\b(?:User(?:name)?|Account): +"#,
        r#"|--(?:user|account) |\b[ug]id=\d+\(|#SBATCH +-A *)["\x27]?(\w[\w.@-]*)"#,
        r#"|\b(?:[Uu]ser|[Aa]ccount) ["\x27<](\w[\w.-]*)"#,
        r"|(?:exceeded|denied|failed|reached|limit|quota|jobs?) for (?:user|account) (\w[\w-]*)",
        // The owner and the group in `ls -l`
        r"|^[dl-][rwxsStT-]{9}\S? +\d+ +(\w\S* +\S+)",
    );
    Rule::new("account", Kind::User, hints, find).public(format!(r"{EMPTY_VALUE}|\Auser\z"))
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
    let find = r"(?:^|[^\w.+%-])([\w.+%-]+@[\w.-]+:\w[\w.+-]*(?:/[\w./+-]*|\.git))";
    Rule::new("path on a server", Kind::Host, "@", find).public(r"\Agit@git(?:hub|lab)\.com:")
}

fn email() -> Rule {
    let find = r"(?:^|[^\w.+%-])([\w.+%-]+@(?:[\w-]+\.)+[A-Za-z]{2,})\b";
    Rule::new("e-mail address", Kind::Email, "@", find)
        .public(r"\Agit@git(?:hub|lab)\.com\z|@(?:llvm\.[a-z]{4}|\d+\.\d)")
}

/// Versions and sections of a specification have four numbers too. So an address is one that
/// stands where addresses do, or else one whose first number is too high for a version.
fn ipv4() -> Rule {
    let numbers = r"\d+(?:\.\d+){3,}";
    let version = r"(?i:version|release|sections?|driver|\xa7|cuda|rocm|open(?:mp|acc))\W{0,2}";
    let network =
        r"://|@|SSH_\w+=|(?i:\b(?:connect\w* (?:to|from)|ip|addr(?:ess)?|inet|host|server)\W{1,2})";
    let too_high = r"(?:^|[^\w./-])((?:10|[3-9]\d|\d\d\d)(?:\.\d+){3,}\w*)";
    let find =
        format!(r"{version}{numbers}|(?:{network})({numbers})|\b({numbers}):\d\d|{too_high}");
    // Of what was found, that stays which is no address, or is the machine's own.
    Rule::new("IPv4 address", Kind::Address, ".#.", find)
        .public(r"\d{4}|[3-9]\d\d|2[6-9]\d|[^\d.]|(?:\.\d+){4}|\A(?:127|0)\.")
        .reach(Reach::Links)
}

fn ipv6() -> Rule {
    let find = r"\b((?i:2[\da-f]{3}|f[cde][\da-f]{2})(?::[\da-fA-F]{0,4}){2,7})\b";
    // Without `::` it has eight groups. Fewer are a time, a place in a file or an array section.
    Rule::new("IPv6 address", Kind::Address, ":#|#::", find)
        .public(r"\A\w+(?::\w+){2,6}\z|\A\d+::\d+\z")
        .reach(Reach::Links)
}
