//! Says of each field of `catalog.toml` whether it is a label or a fixed text.

use super::FileCensor;
use crate::catalog::{Config, Family, Install, SiteSettings, Spec, Target, Toolchain, Tracker};

impl FileCensor<'_> {
    pub(super) fn config(&self, config: &mut Config) {
        let Config {
            site,
            targets,
            families,
            releases,
            toolchains,
            specs,
            list_order: _,
            log_reader,
        } = config;
        self.site(site);
        self.fixed(log_reader.own_patterns());
        for target in targets {
            self.target(target);
        }
        for family in families {
            self.family(family);
        }
        for release in releases {
            self.labels([&mut release.label]);
        }
        for toolchain in toolchains {
            self.toolchain(toolchain);
        }
        for spec in specs {
            self.spec(spec);
        }
    }

    fn site(&self, site: &mut SiteSettings) {
        let SiteSettings {
            title,
            notice,
            credit,
            repo_url: _,
            base_url: _,
            source_branch: _,
            keys: _,
        } = site;
        self.labels([title]);
        self.labels(notice);
        self.labels(credit);
    }

    fn target(&self, target: &mut Target) {
        let Target {
            id,
            gpu,
            isa,
            memory,
            short,
            mode,
            run_env,
            vars,
            machine: _,
            siblings: _,
        } = target;
        self.labels([gpu, memory, short]);
        self.fixed([id, isa, mode]);
        self.fixed_pairs(run_env);
        self.fixed_pairs(vars);
    }

    fn family(&self, family: &mut Family) {
        let Family {
            id,
            name,
            long_name,
            tracker,
            version_command,
            releases: _,
            toolchains: _,
        } = family;
        self.labels([name, long_name]);
        self.fixed([id]);
        self.fixed(version_command);
        if let Some(tracker) = tracker {
            self.tracker(tracker);
        }
    }

    fn tracker(&self, tracker: &mut Tracker) {
        let Tracker {
            name,
            url,
            style: _,
        } = tracker;
        self.labels([name]);
        self.labels(url);
    }

    fn toolchain(&self, toolchain: &mut Toolchain) {
        let Toolchain {
            id,
            version,
            build,
            name,
            pill,
            aliases,
            vars,
            compile,
            installs,
            version_match,
            family: _,
            release: _,
            prerelease: _,
            since: _,
            place: _,
        } = toolchain;
        self.labels([name]);
        self.labels(build);
        self.labels(pill);
        self.fixed([id, version]);
        self.fixed(version_match);
        self.fixed(aliases);
        self.fixed(compile.values());
        self.fixed_pairs(vars);
        for install in installs.iter().flatten() {
            self.install(install);
        }
    }

    fn install(&self, install: &Install) {
        let Install {
            setup_template,
            vars,
            setup,
            compile,
        } = install;
        self.fixed([setup, setup_template]);
        self.fixed(compile.values());
        self.fixed_pairs(vars);
    }

    fn spec(&self, spec: &mut Spec) {
        let Spec {
            name: _,
            title,
            copyright,
        } = spec;
        self.labels([title, copyright]);
    }
}
