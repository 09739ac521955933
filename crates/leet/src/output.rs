//! Where a run goes: its folder, the terminal, the panel and the reports.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anstream::{AutoStream, stdout};
use leet_model::{FileCoverage, Finding, Interrupt, Needs};
use leet_report::{Detail, Progress, plain};
use leet_rules::{RuleBase, USER_PACK};
use leet_run::{Album, Blame, Entry, FORMAT, Log, Problem, Results, RunWriter};

use leet_session::{Halt, Plan};

use crate::baseline::Baseline;
use crate::console::{complain, say};
use crate::coverage;
use crate::files::{RUNS, new_folder};
use crate::options::{Outputs, Screenshots};
use crate::panel::Panel;
use crate::reports::Reports;
use crate::server::{Server, Servers};

/// Hidden, so that a search for scripts never takes a repro for a test.
const REPROS: &str = ".repro";

pub struct Output {
    pub results: Results,
    writer: Option<RunWriter>,
    album: Option<Album>,
    reports: Reports,
    baseline: Option<Baseline>,
    /// The new findings of the check under way, which the baseline judges together.
    unjudged: Vec<Finding>,
    pub panel: Option<Rc<Panel>>,
    /// What the drivers are to measure for it.
    pub needs: Needs,
    servers: Servers,
    repros: Option<PathBuf>,
    /// Why the log lacks an entry that no session could be ended for.
    loss: Option<Problem>,
    coverage_command: Option<String>,
    is_quiet: bool,
    progress: Progress<AutoStream<io::Stdout>>,
}

/// What the runs of one job's sessions take from the command's.
pub struct JobOutput {
    has_every_step: Option<bool>,
    baseline: Option<Baseline>,
    needs: Needs,
    server: Option<Arc<Server>>,
    repros: Option<PathBuf>,
}

impl JobOutput {
    pub fn open(&self, folder: &Path) -> Result<Output, Problem> {
        Ok(Output {
            writer: Some(RunWriter::create(folder).map_err(Problem::cannot_save)?),
            album: self.has_every_step.map(|has_every_step| Album::new(folder, has_every_step)),
            baseline: self.baseline.clone(),
            needs: self.needs,
            servers: Servers::only(self.server.clone()),
            repros: self.repros.clone(),
            ..Output::unsaved(Detail::Nothing)
        })
    }
}

impl Output {
    /// For a run of these rules.
    pub fn create(
        options: &Outputs,
        rules: &RuleBase,
        needs: Needs,
        detail: Detail,
    ) -> Result<Self, Problem> {
        let mut output = Self::open(options, detail)?;
        output.begin(rules, needs).map(|()| output)
    }

    pub fn open(options: &Outputs, detail: Detail) -> Result<Self, Problem> {
        let baseline = options.baseline.as_deref();
        let baseline =
            baseline.map(|path| Baseline::open(path, options.update_baseline)).transpose()?;
        let reports = Reports::open(options, detail == Detail::Nothing)?;
        let folder = options.out.clone().map_or_else(new_folder, Ok);
        let folder = folder.map_err(|error| {
            Problem::cannot_write(Blame::Surroundings, Path::new(RUNS), &error)
                .help("choose another folder with --out")
        })?;
        let writer = RunWriter::create(&folder)
            .map_err(|error| Problem::cannot_write(Blame::Input, &folder, &error))?;
        let album = Album::new(&folder, options.screenshots == Some(Screenshots::Steps));
        let album = (options.screenshots != Some(Screenshots::None)).then_some(album);
        Ok(Self {
            writer: Some(writer),
            album,
            reports,
            baseline,
            needs: if options.has_coverage() { Needs::COVERAGE } else { Needs::empty() },
            repros: Some(folder.join(REPROS)),
            coverage_command: options.coverage_from.clone().filter(|_| options.has_coverage()),
            ..Self::unsaved(detail).with_servers(options)
        })
    }

    pub fn with_servers(self, options: &Outputs) -> Self {
        Self { servers: Servers::new(options.server.clone(), options.ready.clone()), ..self }
    }

    pub fn for_job(&mut self, job: usize) -> JobOutput {
        JobOutput {
            has_every_step: self.album.as_ref().map(|album| album.has_every_step),
            baseline: self.baseline.clone(),
            needs: self.needs,
            server: self.servers.of_job(job),
            repros: self.repros.clone(),
        }
    }

    pub fn has_baseline(&self) -> bool {
        self.baseline.is_some()
    }

    pub fn unsaved(detail: Detail) -> Self {
        Self {
            results: Results::default(),
            writer: None,
            album: None,
            reports: Reports::default(),
            baseline: None,
            unjudged: Vec::new(),
            panel: None,
            needs: Needs::empty(),
            servers: Servers::default(),
            repros: None,
            loss: None,
            coverage_command: None,
            is_quiet: detail == Detail::Nothing,
            progress: Progress::new(stdout(), detail, io::IsTerminal::is_terminal(&io::stdout())),
        }
    }

    /// Ends with the HTML report even if all goes well.
    pub fn with_report(mut self) -> Self {
        self.reports.always_html = true;
        self
    }

    /// Has the server running, if the session needs one.
    pub fn serve(&mut self, plan: &Plan, interrupt: &Interrupt) -> Result<(), Halt> {
        let needed = plan.base.as_ref().zip(self.servers.of_job(0));
        needed.map_or(Ok(()), |(base, server)| server.ensure(base, interrupt))
    }

    pub fn begin(&mut self, rules: &RuleBase, needs: Needs) -> Result<(), Problem> {
        self.log(&Entry::Run {
            format: FORMAT,
            rules: rules.rules().iter().map(|rule| rule.info.clone()).collect(),
            needs,
        })
    }

    pub fn folder(&self) -> Option<&Path> {
        self.writer.as_ref().map(RunWriter::folder)
    }

    /// Where repro scripts go.
    pub fn repro_folder(&self) -> Option<PathBuf> {
        self.repros.clone()
    }

    pub fn log(&mut self, entry: &Entry) -> Result<(), Problem> {
        self.write(entry).map_err(Problem::cannot_save)
    }

    /// Ends a session that never got as far as an app.
    pub fn abandon(
        &mut self,
        problems: impl IntoIterator<Item = Problem>,
        interrupted: bool,
    ) -> Result<(), Problem> {
        problems.into_iter().try_for_each(|problem| self.log(&Entry::Problem(problem)))?;
        self.log(&Entry::End { tallies: Vec::new(), interrupted })
    }

    /// Takes secrets out of all that came before they were known.
    pub fn scrub(&mut self, secrets: &BTreeMap<String, String>) -> Result<(), Problem> {
        let Some(writer) = self.writer.as_mut().filter(|_| !secrets.is_empty()) else {
            return Ok(());
        };
        self.album.as_mut().map_or(Ok(()), Album::flush).map_err(Problem::cannot_save)?;
        writer
            .rewrite(|run, into| leet_session::scrub(run, secrets.clone(), into))
            .map_err(Problem::cannot_save)?;
        self.results = Results::default();
        let entries = leet_run::read(writer.folder())
            .map_err(|error| Problem::cannot_save(io::Error::other(error)))?;
        entries.flatten().for_each(|entry| self.results.absorb(&entry));
        Ok(())
    }

    pub fn is_interrupted(&self) -> bool {
        self.results.sessions.iter().any(|session| session.interrupted)
    }

    /// Waits until all is on disk, and tells if anything is not.
    pub fn flush(&mut self) -> Result<(), Problem> {
        let pictures = self.album.as_mut().map_or(Ok(()), Album::flush);
        let flushed = self.saved().and(pictures).map_err(Problem::cannot_save);
        self.loss.take().map_or(flushed, Err)
    }

    /// Sums the run up, after a list of its findings if that is wanted, and writes its reports.
    pub fn finish(&mut self, lists_findings: bool) -> Result<(), Problem> {
        (self.panel, self.servers) = (None, Servers::default());
        let has_run = self.results.sessions.iter().any(|session| !session.steps.is_empty());
        let measured = self
            .coverage_command
            .take()
            .filter(|_| has_run)
            .map(|command| coverage::from_command(&command))
            .transpose();
        for file in measured.iter().flatten().flatten() {
            self.pass_on(&Entry::Coverage(file.clone())).map_err(Problem::cannot_save)?;
        }
        let fixed = self.baseline.take().map(|baseline| baseline.close(&self.results)).transpose();
        for fixed in fixed.iter().flatten().flatten() {
            self.log(&Entry::Fixed(fixed.clone()))?;
        }
        if lists_findings {
            let _ = leet_report::findings(&self.results, stdout().lock());
            let _ = leet_report::idle_rules(&self.results, USER_PACK, stdout().lock());
        }
        let (flushed, folder) = (self.flush(), self.folder().map(Path::to_owned));
        let sessions = &self.results.sessions;
        if !self.is_quiet && (sessions.len() > 1 || has_run) {
            let _ = leet_report::summary(&self.results, stdout().lock());
            folder.iter().for_each(|folder| {
                say(&format!("The run is saved in {}", plain(&folder.to_string_lossy())))
            });
        }
        let reports = std::mem::take(&mut self.reports);
        folder
            .map_or(Ok(()), |folder| reports.write(&self.results, &folder))
            .and(flushed)
            .and(fixed.map(drop))
            .and(measured.map(drop))
    }

    fn pass_on(&mut self, entry: &Entry) -> io::Result<()> {
        self.results.absorb(entry);
        let _ = self.progress.show(entry, &self.results);
        if let (Entry::Problem(problem), false) = (entry, self.is_quiet) {
            complain(problem);
        }
        self.panel.iter().for_each(|panel| panel.show(entry));
        let written = self.writer.as_mut().map_or(Ok(()), |writer| writer.write(entry));
        use Entry::{Coverage, End, Fixed, Run, Session, Suite};
        match (written, entry) {
            (
                Err(error),
                Run { .. }
                | Suite(_)
                | Session { .. }
                | Entry::Problem(_)
                | Coverage(_)
                | End { .. }
                | Fixed(_),
            ) => {
                self.loss = Some(Problem::cannot_save(error));
                Ok(())
            }
            (written, _) => written,
        }
    }
}

impl Log for Output {
    fn write(&mut self, entry: &Entry) -> io::Result<()> {
        if let Entry::Coverage(file) = entry {
            let path = coverage::localised(&file.path);
            // Each session would bring the same text.
            let source = file
                .source
                .as_ref()
                .filter(|_| !self.results.coverage.contains_key(&path))
                .cloned();
            return self.pass_on(&Entry::Coverage(FileCoverage {
                path,
                source,
                lines: file.lines.clone(),
            }));
        }
        let (Some(baseline), Some(session)) = (&mut self.baseline, self.results.sessions.last())
        else {
            return self.pass_on(entry);
        };
        match entry {
            Entry::Finding(finding) => {
                self.unjudged.push(finding.clone());
                Ok(())
            }
            Entry::Rechecked { rules, findings } => {
                let mut findings = findings.clone();
                baseline.judge(findings.iter_mut().map(|seen| &mut seen.finding), &session.script);
                self.pass_on(&Entry::Rechecked { rules: rules.clone(), findings })
            }
            _ => {
                baseline.judge(self.unjudged.iter_mut(), &session.script);
                let judged = std::mem::take(&mut self.unjudged).into_iter().map(Entry::Finding);
                judged.into_iter().try_for_each(|finding| self.pass_on(&finding))?;
                self.pass_on(entry)
            }
        }
    }

    fn album(&mut self) -> Option<&mut Album> {
        self.album.as_mut()
    }

    fn saved(&mut self) -> io::Result<Option<&Path>> {
        self.writer.as_mut().map_or(Ok(None), RunWriter::saved)
    }
}
