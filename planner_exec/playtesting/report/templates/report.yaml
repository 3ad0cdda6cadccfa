# The report's own words. Findings arrive already worded.
en:
  title: "Playtest: {stage}"
  playtest: Playtest report
  of: "{count} of {total}"
  count: "{term}: {count}"
  comma: ", "
  quote: "“{text}”"
  and_more: "and {count} more"
  "yes": "yes"
  "no": "no"
  none: None.
  persona: "{model} ({persona})"

  shortest: "The stage can be won. Fewest actions: {actions}."
  solvable: "The stage can be won. Actions in the best solution found: {actions}."
  unsolvable: The stage cannot be won.
  unproved: The check could not prove that the stage can be won, or that it cannot.
  no_runs: Nobody played it, so all that follows comes from checking its structure.
  played_by: "Played by {players}."
  win_counts: "Runs: {runs}. Won without help: {won} of {unassisted}. Assisted, and counted apart: {assisted}."
  all_assisted: "Runs: {runs}. Every one was assisted, so none counts as a win."
  hints_not_judged: >-
    Hint quality was not judged: these players cannot read. Their struggles say nothing about
    your hints. Play the stage with a language model to test them.

  findings: Findings
  no_findings: No findings.
  other_findings: "Other findings ({count})"
  place: "Where:"
  fix: "Smallest fix:"

  chart: Dependency chart
  about_chart: Each box is a move. An arrow leads to a move that needs it.
  about_colours: Colour shows difficulty. Easy is solved at once. Very hard is no better than a blind player, who tries things at random, or not solved without help.
  legend_in_words: Green is easy, then yellow, orange and red. Nobody reached a grey move, and a white one was not measured.
  actual_size: Show at full size

  puzzles: Puzzles
  about_puzzles: >-
    Delay is the actions from when a puzzle became possible until it was solved. Delay and wasted
    attempts are medians of the runs that got there.
  about_stalls: Only a stall with the clue in view blames the hint, and “no hint” the lack of one.

  reading: Mistakes and missed text
  mistakes: Wrong attempts that players share
  unread: Text that nobody read
  skipped: Clues skipped by winners

  faults: The agent's faults
  about_faults: These are the test player's own failures. None is held against the stage.

  critic: The critic
  about_critic: >-
    This section is the judgement of a model, {model}, and not a measurement. Its quotations were
    checked against the stage's text.
  judgements: Which text it takes for the clue
  edits: Edits that it proposes
  applied: Applied to a copy
  rejected: "Not applied: {why}"
  gives_answer: "The edit to {place} just states the answer."
  diff: The revised copy
  about_diff: The check found the copy no less sound. Your file is unchanged.
  unusable: What could not be used

  after: Before and after
  changed: Puzzles that played differently
  digest: "{ways}; wasted attempts: {wasted}"
  remaining: Findings on the revised stage

  cost: Players and cost
  control: blind control
  compared: Cost beside full history
  about_cost: >-
    Totals of the unassisted runs. Full history is the same turns and actions, priced for an agent
    that resends everything each turn. It was computed, not played.
  not_compared: Cost is not set beside full history, as a run with an assist is no fair comparison.
  apart: Spent outside the comparison
  revised: "{name}, revised stage"
  with_assists: "{name}, assisted"
  the_critic: "{name}, as critic"
  paid: "Some replies came from the response cache. Paid for the runs this time: {tokens:,} tokens; cost {cost}."
  unconfirmed: "Requests that got no reply may add up to {tokens:,} tokens; cost {cost}."

  runs: Runs
  runs_after: Runs of the revised stage
  about_runs: Open a run to follow it. Green marks progress, red a failed attempt and blue an assist.
  run: "Run {number} · {player}"
  run_figures: "actions {actions:,} · turns {turns:,} · tokens {tokens:,} · cost {cost}"
  folded: >-
    To keep this page small, {steps:,} of {total:,} steps are left out, with the facts that came from
    them ({facts:,}). Progress is kept first, then attempts with a reason. The trace has them all.
  trace: "Trace: {name}"
  gap: "{steps:,} left out, {failed:,} failed"
  assist: "Assist: the player was offered {action}"
  reason: "Reason: {text}"
  clue: "Relies on step {step}"
  clue_premise: Relies on the premise
  specialist: "By the specialist {name}"
  fact: "Remembered: {text}"
  inferred: "Inferred: {text}"
  gained: "[got: {names}]"
  lost: "[used up: {names}]"
  revealed: "[appeared: {names}]"
  removed: "[gone: {names}]"

  heads:
    puzzles: [Puzzle, Difficulty, Reasoned, Guessed, Assisted, Unsolved, Delay, Wasted attempts, Wasted if blind, Stalls]
    mistakes: [Attempt, Runs, Relied on, Their reasons]
    unread: [Found by, Text, Is a clue]
    skipped: [Found by, Runs that won without it]
    faults: [Fault, Times]
    judgements: [Puzzle, Clue found by, Quotation, Its comment]
    edits: [Where, Old text, New text, Why, Result]
    after: [Measure, Before, After]
    measures: [Won without help, Assisted runs, High findings, Medium findings, Low findings]
    changed: [Puzzle, Before, After]
    players: [Player, Runs, Won without help, Median actions without help, Assisted runs]
    cost: [Player, Won, Actions, Tokens, "Tokens, full history", Cost, "Cost, full history"]
    apart: [Spent by, Tokens, Cost]

  terms:
    high: High
    medium: Medium
    low: Low
    never seen: clue never seen
    forgotten: clue forgotten
    not acted on: clue in view, not acted on
    unknown: cause unknown
    max_turns: out of turns
    max_actions: out of actions
    max_tokens: out of tokens
    max_cost: out of money
    no_progress: stuck
    model_error: service error

ja:
  title: "プレイテスト：{stage}"
  playtest: プレイテスト報告
  of: "{count} / {total}"
  count: "{term}：{count}"
  comma: 、
  quote: "「{text}」"
  and_more: "ほか{count}件"
  "yes": はい
  "no": いいえ
  none: ありません。
  persona: "{model}（{persona}）"

  shortest: "このステージはクリアできます。最短は{actions}手です。"
  solvable: "このステージはクリアできます。見つかった最良の解は{actions}手です。"
  unsolvable: このステージはクリアできません。
  unproved: クリアできるかどうかは、検査では証明できませんでした。
  no_runs: プレイは行っていません。以下はすべて構造の検査によるものです。
  played_by: "プレイヤー：{players}"
  win_counts: "プレイは{runs}回。手助けなしの{unassisted}回のうち、クリアは{won}回です。手助けありの{assisted}回は別に数えます。"
  all_assisted: "プレイは{runs}回。すべて手助けありのため、クリアには数えません。"
  hints_not_judged: ヒントの質は判定していません。このプレイヤーは文章を読めないので、つまずいてもヒントのせいとは言えません。ヒントを試すには、言語モデルでプレイしてください。

  findings: 指摘
  no_findings: 指摘はありません。
  other_findings: "そのほかの指摘（{count}件）"
  place: 場所：
  fix: 最小の修正：

  chart: 依存関係図
  about_chart: 箱はひとつの操作です。矢印は、その操作を必要とする次の操作を指します。
  about_colours: 色は難しさです。「やさしい」はすぐ解けた謎、「とても難しい」は、でたらめに試す総当たりのプレイヤーと変わらないか、自力で解けなかった謎です。
  legend_in_words: 緑がやさしく、黄、橙、赤の順に難しくなります。灰色は誰も到達せず、白は測定の対象外です。
  actual_size: 原寸で表示

  puzzles: 謎ごとの結果
  about_puzzles: 「所要手数」は、解ける状態になってから解くまでの操作の数です。所要手数と無駄な試行は、到達したプレイの中央値です。
  about_stalls: ヒントの弱さを示すのは「見えていたが使わず」だけです。「ヒントなし」はヒントの不足を示します。

  reading: 間違いと読み落とし
  mistakes: 多くのプレイヤーに共通する間違い
  unread: 誰も読まなかった文章
  skipped: クリアした人が飛ばした手がかり

  faults: エージェント側の失敗
  about_faults: テストプレイヤー自身の失敗です。ステージの欠点には数えません。

  critic: 批評
  about_critic: "この節はモデル（{model}）の判断で、測定の結果ではありません。引用はステージの文章と照合してあります。"
  judgements: 手がかりと判断した文章
  edits: 修正案
  applied: コピーに適用
  rejected: "適用せず：{why}"
  gives_answer: "{place} の修正案は、答えをそのまま書いています。"
  diff: 修正後のコピー
  about_diff: コピーに新しい欠陥がないことは検査済みです。元のファイルは変更していません。
  unusable: 使えなかった内容

  after: 修正の前後
  changed: 結果が変わった謎
  digest: "{ways}／無駄な試行：{wasted}"
  remaining: 修正後のステージへの指摘

  cost: プレイヤーと費用
  control: 総当たり（対照）
  compared: 全履歴方式との費用の比較
  about_cost: 手助けなしのプレイの合計です。「全履歴」は、同じターンと操作を、毎回すべての履歴を送り直す方式で行った場合の計算値です。
  not_compared: 手助けのあったプレイは公平に比べられないため、全履歴方式との比較はありません。
  apart: 比較に含めない費用
  revised: "{name}・修正後"
  with_assists: "{name}・手助けあり"
  the_critic: "{name}・批評"
  paid: "応答の一部はキャッシュから再利用しました。今回のプレイの支払いは{tokens:,}トークン、費用は {cost} です。"
  unconfirmed: "応答のなかった要求の分として、最大で{tokens:,}トークン（費用 {cost}）が加わる可能性があります。"

  runs: プレイの記録
  runs_after: 修正後のプレイの記録
  about_runs: 開くと経過を読めます。緑は進展、赤は失敗した試行、青は手助けです。
  run: "プレイ{number}・{player}"
  run_figures: "{actions:,}手・{turns:,}ターン・{tokens:,}トークン・費用 {cost}"
  folded: "ページを小さく保つため、{total:,}手のうち{steps:,}手と、そこで得た記憶{facts:,}件を省略しました。進展のあった手、理由のある試行の順に残しています。トレースにはすべて記録されています。"
  trace: "トレース：{name}"
  gap: "{steps:,}手を省略（失敗{failed:,}）"
  assist: "手助け：{action} を提示"
  reason: "理由：{text}"
  clue: "根拠：{step}手目の文章"
  clue_premise: 根拠：導入の文章
  specialist: "担当：{name}"
  fact: "記憶：{text}"
  inferred: "推測：{text}"
  gained: "［入手：{names}］"
  lost: "［消費：{names}］"
  revealed: "［出現：{names}］"
  removed: "［消失：{names}］"

  heads:
    puzzles: [謎, 難しさ, 推理, 当て推量, 手助け, 未解決, 所要手数, 無駄な試行, 総当たり時, 行き詰まり]
    mistakes: [試行, プレイ数, 根拠, 理由]
    unread: [読む方法, 文章, 手がかりか]
    skipped: [読む方法, 読まずにクリアしたプレイ]
    faults: [種類, 回数]
    judgements: [謎, 手がかりを読む方法, 引用, コメント]
    edits: [場所, 修正前, 修正後, 理由, 結果]
    after: [項目, 修正前, 修正後]
    measures: [手助けなしでクリア, 手助けありのプレイ, 重要度「高」の指摘, 重要度「中」の指摘, 重要度「低」の指摘]
    changed: [謎, 修正前, 修正後]
    players: [プレイヤー, プレイ数, 手助けなしでクリア, 手数の中央値（手助けなし）, 手助けあり]
    cost: [プレイヤー, クリア, 手数, トークン, トークン（全履歴）, 費用, 費用（全履歴）]
    apart: [用途, トークン, 費用]

  terms:
    high: 高
    medium: 中
    low: 低
    easy: やさしい
    moderate: ふつう
    hard: 難しい
    very hard: とても難しい
    not reached: 未到達
    not measured: 対象外
    reasoned: 推理
    guessed: 当て推量
    assisted: 手助け
    unsolved: 未解決
    never seen: 手がかりを見ていない
    forgotten: 手がかりを忘れた
    not acted on: 見えていたが使わず
    no hint: ヒントなし
    unknown: 原因不明
    novice: 初心者
    careful: 慎重
    hasty: せっかち
    forgetful: 忘れっぽい
    expert: 熟練者
    won: クリア
    lost: 失敗
    unfinished: 未完了
    interrupted: 中断
    softlocked: 詰み
    no_progress: 進展なし
    max_turns: ターン数の上限
    max_actions: 手数の上限
    max_tokens: トークンの上限
    max_cost: 費用の上限
    model_error: サービスの障害
    error: エラー
    parse failures: 解釈できない応答
    stale names: その場にない名前の指定
    budget stops: 予算による停止
    service errors: サービスの障害
