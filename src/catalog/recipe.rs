//! The commands that build and run one program in one cell.
//!
//! ```text
//! module load cce/21.0.3                      setup
//! ftn -fopenmp -O2 -c mod.f90 -o mod.o        compile: a driver, flags and a step's arguments
//! ftn -fopenmp -O2 -c repro.f90 -o repro.o
//! ftn -fopenmp -O2 mod.o repro.o -o repro
//! OMP_TARGET_OFFLOAD=mandatory ./repro 10     run
//! ```

use super::shell::{env_value, shell_word};
use super::{BuildFile, CellId, Config, Env, Lang, Model, Pairs, Target, Toolchain, Variant};
use itertools::Itertools;

/// The shell lines for one variant in one cell. A part that is not needed is empty.
#[derive(Debug)]
pub struct Recipe<'a> {
    /// Makes the compiler ready.
    pub setup: &'a str,
    /// Takes the files to the directory that the failure depends on.
    pub enter: String,
    /// A line for each [`Step`].
    pub compile: String,
    /// Empty for a program that is only compiled.
    pub run: String,
}

/// One call of the compiler. It is the same in every cell.
#[derive(Debug)]
pub struct Step {
    /// The language whose compile line starts the call.
    pub lang: Lang,
    /// What follows the flags, quoted for the shell: `repro.c -o repro`.
    pub arguments: String,
}

impl<'a> Recipe<'a> {
    /// `None` where the toolchain lacks the target, or a compile line that the variant needs.
    pub fn new(config: &'a Config, cell: CellId, variant: Variant) -> Option<Self> {
        let install = config.install(cell)?;
        let (toolchain, target) = config.at(cell);
        let flags = Self::flags(config, toolchain, variant);
        let mut lines = Vec::new();
        for step in Self::steps(variant) {
            let driver = install.compile.get(&(variant.rules.model, step.lang))?;
            lines.push(format!("{driver}{flags} {}", step.arguments));
        }
        let run = if variant.rules.compile_only {
            String::new()
        } else {
            Self::run_line(target, variant)
        };
        Some(Self {
            setup: &install.setup,
            enter: enter_build_dir(variant),
            compile: lines.join("\n"),
            run,
        })
    }

    /// All its lines.
    pub fn text(&self) -> String {
        let parts = [self.setup, &self.enter, &self.compile, &self.run];
        parts.into_iter().filter(|part| !part.is_empty()).join("\n")
    }

    /// A key for caches: two variants with the same key have the same recipe in every cell. It
    /// spells out everything that a recipe takes from a variant, and is never shown.
    pub fn key(variant: Variant) -> String {
        let rules = variant.rules;
        let build = (
            Self::steps(variant),
            enter_build_dir(variant),
            &rules.flags,
            &rules.opt,
        );
        format!(
            "{:?} {build:?} {:?} {:?}",
            rules.model, rules.run_env, rules.args
        )
    }

    /// The calls of the compiler, in order. One source is compiled and linked in one call. Several
    /// are compiled one by one, and then linked.
    pub fn steps(variant: Variant) -> Vec<Step> {
        let mut sources = variant.files();
        sources.retain(|file| file.is_compiled);
        let is_linked = !variant.rules.compile_only;
        if is_linked && let [only] = sources.as_slice() {
            let arguments = format!("{} -o repro", shell_word(&only.name));
            return vec![Step {
                lang: only.source.lang(),
                arguments,
            }];
        }
        let mut steps = Vec::new();
        let mut objects = Vec::new();
        for file in &sources {
            let object = shell_word(&object_name(file, &sources)).into_owned();
            let arguments = format!("-c {} -o {object}", shell_word(&file.name));
            steps.push(Step {
                lang: file.source.lang(),
                arguments,
            });
            objects.push(object);
        }
        // The greatest language links, in the order C, C++, Fortran. The drivers of the last two
        // can link C's objects, but C's driver lacks their runtime libraries.
        if is_linked && let Some(lang) = sources.iter().map(|file| file.source.lang()).max() {
            let arguments = format!("{} -o repro", objects.join(" "));
            steps.push(Step { lang, arguments });
        }
        steps
    }

    /// What the issue adds to each compile line, each part after a space: its flags for all
    /// toolchains, for the family and for this toolchain, and then its optimisation level.
    pub fn flags(config: &Config, toolchain: &Toolchain, variant: Variant) -> String {
        let family = &config.families[toolchain.family].id;
        // A toolchain may have the same id as its family.
        let keys = ["all", family, &toolchain.id].into_iter().dedup();
        let of_issue = keys.filter_map(|key| variant.rules.flags.get(key));
        let mut flags = String::new();
        for part in of_issue.chain([&variant.rules.opt]) {
            if !part.trim().is_empty() {
                flags.extend([" ", part.trim()]);
            }
        }
        flags
    }

    /// The line that runs a variant: its environment, `./repro` and its arguments.
    pub fn run_line(target: &Target, variant: Variant) -> String {
        let mut env = target.run_env.clone();
        env.extend(variant.rules.run_env.clone());
        let mut line = run_in(&env, variant.rules.model);
        for argument in &variant.rules.args {
            line.extend([" ", &shell_word(argument)]);
        }
        line
    }

    /// The line that runs `./repro` on a target, with nothing of any issue.
    pub fn plain_run_line(target: &Target, model: Model) -> String {
        run_in(&target.run_env, model)
    }
}

/// `NAME=value ./repro`. Unless `env` says otherwise, an OpenMP program is forbidden to fall back
/// to the host.
fn run_in(env: &Pairs, model: Model) -> String {
    const OFFLOAD: &str = "OMP_TARGET_OFFLOAD";
    let mut line = String::new();
    for (name, value) in env {
        line.extend([name, "=", &env_value(value), " "]);
    }
    if model == Model::Omp && !env.contains_key(OFFLOAD) {
        line.extend([OFFLOAD, "=mandatory "]);
    }
    line + "./repro"
}

/// `util.o` for `util.c`, or `util.c.o` where there is a `util.f90` too.
fn object_name(file: &BuildFile, sources: &[BuildFile]) -> String {
    let namesakes = sources.iter().filter(|other| other.stem() == file.stem());
    let name = if namesakes.count() > 1 {
        &file.name
    } else {
        file.stem()
    };
    format!("{name}.o")
}

/// The lines that copy a variant's files to its `build_dir` and go there, or nothing if it has
/// none. With `-i`, `cp` asks before it overwrites a file of the reader's.
fn enter_build_dir(variant: Variant) -> String {
    let Some(dir) = variant.rules.build_dir(Env::First) else {
        return String::new();
    };
    let files = variant.files();
    let has_folders = files.iter().any(|file| file.name.contains('/'));
    let options = if has_folders { "-iR" } else { "-i" };
    let outermost = files.iter().filter_map(|file| file.name.split('/').next());
    let names = outermost.unique().map(shell_word).join(" ");
    let dir = shell_word(dir);
    format!("dir={dir}\nmkdir -p \"$dir\" && cp {options} {names} \"$dir\" && cd \"$dir\"")
}
