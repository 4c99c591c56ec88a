// Keeps vitest from writing snapshots and thresholds, and prints what its JSON report leaves out.
// `--update=none` will not do: a release that does not know that value takes it to mean "update all".

function print(error, file, suite = []) {
  const text = `${error?.name ?? "Error"}: ${error?.message ?? error}`;
  const entry = { file, suite: suite.join(" > "), text, stack: String(error?.stack ?? "") };
  process.stdout.write(`\ngreengate-error ${JSON.stringify(entry)}\n`);
}

function printSuite(suite, file, names) {
  for (const error of suite.result?.errors ?? []) print(error, file, names);
  for (const task of suite.tasks ?? []) {
    if (task.type === "suite") printSuite(task, file, [...names, task.name]);
    else if (task.result?.state === "fail") printDifference(task, file, [...names, task.name]);
  }
}

// A message cuts its values short, as in `expected { a: 1, …(5) } to deeply equal { a: 1, …(5) }`.
function printDifference(test, file, names) {
  const diffs = new Set((test.result.errors ?? []).map((error) => error?.diff ?? ""));
  const entry = { file, test: names.join(" > "), diff: [...diffs].join("\n") };
  process.stdout.write(`\ngreengate-diff ${JSON.stringify(entry)}\n`);
}

// Older releases, such as 1.2, match these globs against whole paths, in which `**` passes no hidden folder such as
// `~/.cache`. A mirror would then check no types, and run tests in the wrong environment.
function anchorGlobs(config) {
  if (!config.root.includes("/.")) return;
  const root = config.root.replace(/[*?()[\]{}!+@|]/g, "\\$&");
  const anchored = (glob) => (glob.startsWith("**/") ? [glob, `${root}/${glob}`] : [glob]);
  if (config.typecheck?.include) config.typecheck.include = config.typecheck.include.flatMap(anchored);
  for (const key of ["environmentMatchGlobs", "poolMatchGlobs"]) {
    config[key] &&= config[key].flatMap(([glob, target]) => anchored(glob).map((each) => [each, target]));
  }
}

export default class {
  onInit(vitest) {
    this.vitest = vitest;
    for (const { config } of [vitest, ...(vitest.projects ?? [])]) {
      config.snapshotOptions.updateSnapshot = "none";
      config.includeTaskLocation = true;
      anchorGlobs(config);
    }
    for (const coverage of [vitest.config.coverage, vitest.coverageProvider?.options]) {
      if (coverage?.thresholds?.autoUpdate) coverage.thresholds.autoUpdate = false;
      if (coverage && process.env.GREENGATE_NO_THRESHOLDS) coverage.thresholds = undefined;
    }
  }

  // Releases before 3 call this one.
  onFinished(_files, errors) {
    this.onTestRunEnd([], errors);
  }

  onTestRunEnd(_modules, errors = []) {
    if (this.done) return;
    this.done = true;
    for (const file of this.vitest.state.getFiles()) printSuite(file, file.filepath, []);
    for (const error of errors) print(error, error?.VITEST_TEST_PATH);
  }
}
