// What is known of particular programs. A word is stored in the clear only if it is listed here.
import { memoized } from '../../util/memoized.js';
import { setOf, setsOf } from '../options.js';

const PACKAGE_SCRIPTS = 'test build lint start dev format typecheck check clean e2e coverage deploy release';
const CONTAINER = 'build create down exec images kill logs ls ps pull push restart rm run start stop up';
const RESOURCE = 'add create delete describe edit get inspect list ls prune remove rm set show status update view';

/** What follows these words is the name of a project's task. */
const BEFORE_TASK = `npm/run npm/run-script pnpm/run yarn/run bun/run deno/task mise/run mise/r turbo/run lerna/run
  composer/run make just task rake`;
export const TASK_RUNNERS = setOf(`${BEFORE_TASK} pnpm yarn bun mise turbo nx`);

/** Subcommands, keyed by the words before them. */
export const SUBCOMMANDS = setsOf({
  git: `add am apply archive bisect blame branch cat-file check-ignore checkout cherry-pick clean clone commit config
    describe diff fetch filter-branch format-patch gc grep init lfs log ls-files ls-remote ls-tree merge merge-base mv
    notes pull push rebase reflog remote reset restore rev-list rev-parse revert rm shortlog show show-ref stash status
    submodule switch symbolic-ref tag update-ref worktree bundle check-attr cherry commit-tree count-objects diff-files
    diff-index diff-tree difftool filter-repo for-each-ref fsck hash-object help maintenance merge-tree mergetool name-rev
    prune range-diff read-tree repack rerere show-branch sparse-checkout update-index verify-commit version write-tree`,
  'git/stash': 'apply branch clear drop list pop push save show',
  'git/bisect': 'bad good log reset run skip start',
  'git/lfs': 'fetch install ls-files pull push status track',
  'git/remote git/worktree git/submodule': `${RESOURCE} get-url init set-url sync foreach lock move rename repair unlock`,
  gh: `alias api attestation auth browse cache codespace config extension gist issue label org pr project release repo
    ruleset run search secret status variable workflow`,
  'gh/api': 'graphql',
  'gh/search': 'code commits issues prs repos',
  glab: 'api auth ci issue mr release repo',
  'gh/auth gh/gist gh/issue gh/label gh/pr gh/release gh/repo gh/run gh/secret gh/workflow gh/variable gh/cache gh/extension gh/project glab/issue glab/mr': `${RESOURCE}
    cancel checkout checks clone close comment diff download fork login logout merge ready reopen rerun review run token
    upload watch archive develop disable enable install item-add item-edit item-list lock refresh rename revert switch sync
    transfer update-branch`,
  'npm pnpm yarn bun': `${PACKAGE_SCRIPTS} add audit cache ci config create dedupe dlx exec i info init install link list
    login ls outdated pack prune publish rebuild remove rm run run-script t un uninstall unpublish up update upgrade
    version view why workspace x`,
  [BEFORE_TASK]: `${PACKAGE_SCRIPTS} all install`,
  mise: 'doctor exec install ls r run tasks trust use watch x',
  'turbo lerna nx': 'affected run run-many',
  'golangci-lint': 'fmt run',
  vitest: 'run watch',
  'vite next': 'build dev lint preview start',
  deno: 'add bench check compile eval fmt install lint publish run task test',
  cargo: 'add audit bench build check clean clippy doc fix fmt init install new nextest publish remove run test update',
  go: 'build clean doc env fmt generate get install list mod run test tool version vet work',
  'go/mod': 'download edit graph init tidy vendor verify why',
  'docker podman': `${CONTAINER} buildx compose container cp image info inspect login network rmi system tag volume`,
  'docker/compose docker/container docker/image docker/network docker/system docker/volume podman/compose docker-compose': `${CONTAINER} config inspect prune`,
  'kubectl oc': `${RESOURCE} annotate apply auth config cordon cp diff drain exec explain expose label logs patch
    port-forward replace rollout run scale top version wait`,
  'kubectl/rollout': 'history pause restart resume status undo',
  helm: 'dependency get install lint list package pull repo rollback status template test uninstall upgrade',
  uv: 'add build export init lock pip publish python remove run sync tool tree venv',
  'pip uv/pip': 'check compile download freeze install list show sync uninstall wheel',
  'poetry pdm pipenv pipx hatch rye uv/tool': 'add build check init install lock publish remove run show sync update',
  'conda mamba micromamba': 'activate create env install list remove run update',
  'terraform tofu terragrunt': `apply destroy fmt force-unlock import init output plan providers refresh show state taint
    test validate workspace`,
  'terraform/state terraform/workspace': 'delete list mv new pull push rm select show',
  'pre-commit': 'autoupdate clean install run uninstall',
  ruff: 'check clean format rule',
  biome: 'check ci format lint',
  playwright: 'codegen install screenshot show-report test',
  dotnet: 'add build clean format new pack publish restore run test',
  'mvn mvnw gradle gradlew': 'assemble build check clean compile deploy install package publish test verify',
  swift: 'build package run test',
  'bundle gem composer': 'add build exec install list push remove require update',
  'apt apt-get apk brew dnf yum': 'add autoremove info install list purge remove search uninstall update upgrade',
  tmux: `attach attach-session capture-pane display-message has-session kill-pane kill-server kill-session kill-window
    list-panes list-sessions list-windows load-buffer ls new new-session new-window paste-buffer rename-window select-pane
    select-window send send-keys set-buffer split-window switch-client`,
  systemctl: 'daemon-reload disable enable is-active reload restart start status stop',
  aws: 'cloudformation configure dynamodb ec2 ecr ecs eks iam lambda logs rds s3 s3api secretsmanager ssm sts',
  'aws/s3': 'cp ls mb mv rb rm sync',
  az: 'account acr aks bicep deployment functionapp group keyvault login resource role storage vm webapp',
  gcloud: 'app auth builds compute config container functions iam projects run sql storage',
  'azd vercel netlify wrangler fly firebase pulumi cdk':
    'build deploy destroy dev down init login preview provision up',
});

/** Options with a value that may stand before the subcommand. */
export const GLOBAL_OPTIONS = setsOf({
  git: '-C -c --git-dir --work-tree --namespace',
  'gh glab': '-R --repo',
  'kubectl oc helm': '-n --namespace --context --kube-context --kubeconfig --cluster --user --token -s --server',
  npm: '--prefix -w --workspace --registry --loglevel',
  'pnpm yarn bun': '-C --dir --cwd -F --filter',
  'docker podman docker-compose': '-H --host -c --context --config -f --file -p --project-name --env-file --profile',
  'uv poetry pdm': '-C --directory --project --cache-dir --config-file',
  'cargo go': '-C -Z --config --color',
  'make just': '-C --directory -f --file --justfile',
  mise: '-C --cd -E --env -j --jobs',
  'mvn gradle': '-f -p -pl -P -s',
  'aws gcloud': '--profile --region --project --output --endpoint-url',
  'apt apt-get': '-o -t',
  'terraform tofu terragrunt pip systemctl': '',
});

/** Programs whose operands are text, patterns, hosts or names. None is kept, other than a listed subcommand. */
export const DATA_PROGRAMS = setOf(`echo printf print write-output write-host say logger yes seq expr bc date sleep
  true false : test [ eval trap alias read let shift wait kill pkill pgrep killall tr which whereis type hash man
  basename dirname realpath readlink printenv env sshpass ssh expect passwd chpasswd htpasswd su mysql psql redis-cli
  mongosh curl wget http ping dig host nslookup nc telnet whois xargs watch tmux screen osascript notify-send mail
  grep egrep fgrep zgrep rg ag ack fd find wc ls tree du df stat file chmod chown chgrp mkdir rmdir mktemp
  select-string get-childitem test-path apply_patch applypatch git/grep git/config`);

/** Programs for which even what looks like a flag is data. */
export const FLAGLESS_PROGRAMS = setOf('echo printf print write-output write-host eval trap : true expr ssh sshpass');

/** Programs whose long options have one dash. */
export const SINGLE_DASH_PROGRAMS = setOf('find go terraform tofu terragrunt ffmpeg ffprobe xcodebuild openssl');

/** What follows one of these is its value, even if it begins with a dash. */
export const TEXT_OPTIONS = setOf(`--message --body --title --description --notes --prompt --text --data --header
  --password --token --secret --key --api-key --regexp`);

/** The spellings of one subcommand or flag, as `program/spelling`. */
export const ALIASES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    'npm/i': 'install',
    'npm/add': 'install',
    'npm/t': 'test',
    'npm/un': 'uninstall',
    'npm/rm': 'uninstall',
    'npm/remove': 'uninstall',
    'npm/run-script': 'run',
    'npm/--global': '-g',
    'npm/--save-dev': '-D',
    'pnpm/i': 'install',
    'pnpm/t': 'test',
    'bun/i': 'install',
    'rm/-R': '-r',
    'rm/--recursive': '-r',
    'rm/--force': '-f',
    'git/--force': '-f',
    'git/--message': '-m',
    'git/add/--all': '-A',
    'git/commit/--all': '-a',
    'git/commit/--no-verify': '-n',
    'git/push/--set-upstream': '-u',
    'git/rebase/--interactive': '-i',
    'sed/--in-place': '-i',
  }),
);

/** One name for the versions and spellings of a program: `python3.12` is `python`. */
export const familyOf = memoized((program: string): string =>
  program
    .toLowerCase()
    .replace(/\.(exe|cmd)$/, '')
    .replace(/^(python|pip|pypy|node)(js|[\d.]+)$/, '$1')
    .replace(/^g(sed|awk)$/, '$1'),
);
