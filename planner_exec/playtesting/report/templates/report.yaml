# The report's own words. Findings arrive already worded.
en:
  title: "Playtest: {stage}"
  playtest: Playtest report
  of: "{count} of {total}"
  count: "{term}: {count}"
  tally: "{count} {term}"
  comma: ", "
  semicolon: "; "
  space: " "
  quote: "“{text}”"
  quoted_from: "{source}: “{text}”"
  verbatim: "{text}"
  aside: "{text} ({aside})"
  because: "{text}: {why}"
  and_more: "and {count} more"
  "yes": "yes"
  none: None.
  persona: "{persona} (played by {model})"
  likely: "likely {low}–{high}%"
  too_few: "{low}–{high}%: too few runs to tell"

  nothing_played: "Nothing was played, so this report says nothing of how the game plays. {causes}"
  cut_short: "This playtest was cut short, so it may miss problems. {causes}"
  critic_cut_short: "The critic was cut short ({why}), so an edit and its retest may be missing."
  fixed_by_the_critic: "Fixed by the critic's edits, in a retest ({count})"
  retest_cut_short: "The retest was cut short, so the critic's edits were not judged. {causes}"
  cause: "{count} of {total} runs stopped early: {why}."
  error_text: "The error read: “{text}”"
  detail: "({text})"

  shortest: "The stage can be won. Fewest actions: {actions}."
  solvable: "The stage can be won. Actions in the best solution found: {actions}."
  unsolvable: The stage cannot be won.
  unproved: The check could not prove that the stage can be won, or that it cannot.
  no_runs: Nobody played it, so all that follows comes from checking its structure.
  nothing_to_replay: No puzzle had to be played again.
  played_by: "Players: {players}."
  win_counts: "Won without help: {won}. Runs that needed help: {helped}."
  focus: "Only these puzzles were played, so wins are not counted: {puzzles}."
  carried: "Puzzles that keep their evidence from the earlier playtest, marked as carried over: {count}."
  pictures_seen: The pictures themselves were tested, as the players saw them.
  pictures_text: The pictures were not tested. Players read their alternative text instead.
  pictures_mixed: "Runs that saw the pictures: {seen}. Runs that only read their alternative text: {text}."
  hints_not_judged: >-
    Hint quality was not judged: these players cannot read. Their struggles say nothing about
    your hints. Play the stage with a language model to test them.
  unjudged: "Not everything could be judged in this game. {parts}"
  unjudged solvability: Whether it can be won, or ruined, was not checked.
  unjudged clues: A text is known as a puzzle's clue only if players cited it.
  unjudged unread text: Text that nobody read cannot be listed.
  unjudged control: There was no blind player to measure difficulty against.
  unjudged edits: No critic proposed edits, and no evidence can be carried over to another edition.

  findings: Findings
  finding_tally: "Findings: {counts}."
  other_tally: "Other findings: {counts}."
  no_findings: No findings.
  no_open_findings: No finding is open.
  no_verdict: Too little was played to say whether anything is wrong.
  open_findings: "Findings ({count})"
  new_findings: "New ({count})"
  other_findings: "Other findings ({count})"
  fixed_findings: "Fixed ({count})"
  unknown_findings: "Found before, and not known to be fixed ({count})"
  accepted_findings: "Accepted as they are ({count})"
  accepted: accepted
  carried_over: carried over
  place: "Where:"
  fix: "Smallest fix:"
  seen_in: "Runs that show it: {share}."
  attempts: "What players tried, and why ({count})"
  earlier_run: A player in the earlier playtest
  step: "Step {number}:"
  cited_reading: "Relied on the reply to “{source}”: “{text}”"
  cited_reading_again: "Relied on the reply to “{source}”"

  changes: What changed
  baseline: "Compared with the playtest in {name}."
  no_comparison: "No comparison can be made. {why}"
  obstacle cut short: The earlier playtest was cut short, or covered only some puzzles.
  obstacle other players: The two playtests had different players, and only like players are compared.
  obstacle too few runs: There were too few runs to tell.
  obstacle not reached: The players did not reach the same puzzles.
  quiet_puzzles: "Unchanged and carried over ({count})"
  new_puzzle: a new puzzle
  renamed: "was “{puzzle}”"
  removed_puzzles: "No longer in the game: {puzzles}."
  stuck_change: "Stuck at “{puzzle}”: {before} before, {after} after."

  after: Did the edits help?
  about_after: The retest is of a copy with all of the critic's edits.
  remaining: Findings on the revised stage
  proved_changes: What the check shows without play

  chart: What leads to what
  about_chart: Each box is a move, with its rank and difficulty if it is a puzzle. An arrow leads to a move that needs it.
  actual_size: Show at full size
  needs: "after {moves}"

  puzzles: Hardest puzzles
  about_puzzles: >-
    Easy is solved at once. Very hard took help, or as many wrong attempts as trying things at random.
    Attempts and actions are medians of the runs that got there.
  about_intervals: >-
    A range such as 55–100% is where the share of all such players lies, with 80% confidence.
    More runs narrow it. A player who never saw a clue, or forgot it, does not show that its wording is weak.
  ranked: "No. {rank} · {band}"
  settings: "must be set: {names}"
  tiers: "runs given your hints: {runs}, up to hint {most}"
  if_blind: "at random: {count}"
  delay: "all actions: {count}"
  no_clue_known: none known
  clueless: In the critic's judgement, no text hints at it.
  clue_cited: known only from what players cited
  clue_judged: in the critic's judgement

  reading: Mistakes and missed text
  mistakes: Wrong attempts that players share
  unread: Text that nobody read
  skipped: Clues skipped by winners

  faults: Players' own slips
  about_faults: None of these is held against your game.

  critic: The critic
  about_critic: >-
    This section is a judgement by {model}, and not a measurement. Its quotations were checked
    against the stage's text.
  judgements: Which text it takes for the clue
  edits: Edits that it proposes
  proposal: "The critic's edit to “{place}”"
  old: "Now:"
  new: "Proposed:"
  why: "Why:"
  result: "Result:"
  rejected: not applied
  not_retested: applied to a copy, not retested
  not_judged: not judged
  retested: retested
  brought_new: "New findings on the revised stage: {count}."
  gives_answer: This edit just states the answer.
  diff: All changes to the file
  about_diff: The edits were made on a copy, which the check found no less sound.
  unusable: What could not be used

  cost: Players and cost
  control: a blind player, who tries things at random
  compared: What the runs cost
  about_cost: >-
    Totals of the whole runs that had no help. Full history is what the same play would cost an agent
    that resends everything each turn. It was computed, not played.
  not_compared: Cost is not set beside full history, as a run with help is no fair comparison.
  apart: Also spent
  all_spend: Spent
  revised: "{name}, revised stage"
  with_assists: "{name}, with help"
  the_critic: "{name}, as critic"
  spent: "Cost: {cost}, for {tokens:,} tokens."
  paid: "Some replies came from the response cache. Paid for the runs this time: {tokens:,} tokens; cost {cost}."
  unconfirmed: "Requests that got no reply may add up to {tokens:,} tokens; cost {cost}."

  runs: Runs
  runs_after: Runs of the revised stage
  about_runs: Open a run to follow it. Green marks progress, red a failed attempt and blue help.
  run: "Run {number} · {player}"
  run_figures: "actions {actions:,} · turns {turns:,} · tokens {tokens:,} · cost {cost}"
  folded: >-
    To keep this page small, {steps:,} of {total:,} steps are left out. Evidence and progress are
    kept first, then attempts with a reason. The trace has them all.
  trace: "Trace: {name}"
  gap: "{steps:,} left out, {failed:,} failed"
  steps lead-in: "Done for the player, to reach the puzzle under test ({count})"
  steps reused: "Copied from this player's run in the earlier playtest ({count})"
  steps assist: "Done for the player, who was stuck ({count})"
  assist: "Help: the player was stuck, and was told “{action}”"
  tier: "Help: the player was stuck, and was given your next hint"
  guess: just a guess
  reason: "Reason: {text}"
  clue: "Relies on step {step}"
  clue_premise: Relies on the opening text
  specialist: "By the specialist {name}"
  fact: "Remembered: {text}"
  inferred: "Inferred: {text}"
  gained: "[got: {names}]"
  lost: "[used up: {names}]"
  revealed: "[appeared: {names}]"
  removed: "[gone: {names}]"

  heads:
    puzzles: [Puzzle, Difficulty, Players stuck, How it went, Wrong attempts, Clue]
    changes: [Puzzle, Verdict, Stuck before, Stuck after]
    mistakes: [Attempt, Runs, Relied on, Their reasons]
    unread: [Found by, Text, Known to be a clue]
    skipped: [Found by, Runs that won without it]
    faults: [Slip, Times]
    judgements: [Puzzle, Clue found by, Quotation, Its comment]
    players: [Player, Won without help, Median actions of those wins, Runs that needed help]
    cost: [Player, Won, Actions, Tokens, "Tokens, full history", Cost, "Cost, full history"]
    apart: [Spent by, Tokens, Cost]

  models:
    offline: the offline player
    human: a person
    relay: an outside player
    model-played: a language model

  terms:
    high: High
    medium: Medium
    low: Low
    never solved: reached, and unsolved
    reasoned: worked out
    assisted: with help
    too few runs: too few runs to tell
    other players: different players
    stall never seen: never saw the clue
    stall forgotten: forgot the clue
    stall not acted on: saw the clue, and did not use it
    stall no hint: no clue is known
    stall unknown: cause unknown
    room_state: the opening text
    done: played its puzzles
    no_progress: stuck
    softlocked: could no longer win
    gave_up: gave up
    plan_ended: its plan ran out
    max_turns: the limit on turns was reached
    max_actions: the limit on actions was reached
    max_tokens: the token budget ran out
    max_cost: the money budget ran out
    model_error: the model service failed
    context_overflow: the text outgrew the model's window
    refused: the model refused to play
    error: an error
    parse failures: Replies that could not be understood
    stale names: Attempts with something that was not at hand
    budget stops: Runs stopped by a limit
    service errors: Failed requests to the model service
    unsolvable: Cannot be won
    softlock: Dead end
    shortcut: Shortcut
    gimmick: Broken gimmick
    dangling: Undefined name
    duplicate: Defined twice
    unreachable: Out of reach
    notes: Outdated notes
    misleading-hint: Misleading hint
    weak-hint: Weak hint
    ambiguous-code: Ambiguous code
    wrong-answer: Shared wrong answer
    fatal-step: Fatal step
    not-understood: Not understood
    run-time-error: Error in play
    loose-end: Loose end
    stall: Players stuck
    missed-clue: Missed clue
    forgotten-clue: Forgotten clue
    missing-reaction: Missing reaction
    skipped-clue: Skipped clue
    unread-text: Unread text

ja:
  title: "プレイテスト：{stage}"
  playtest: プレイテスト報告
  of: "{count} / {total}"
  count: "{term}：{count}"
  tally: "{term}{count}件"
  comma: 、
  semicolon: 、
  space: ""
  quote: "「{text}」"
  quoted_from: "{source}：「{text}」"
  verbatim: "原文：「{text}」"
  aside: "{text}（{aside}）"
  because: "{text}：{why}"
  and_more: "ほか{count}件"
  "yes": はい
  none: ありません。
  persona: "{persona}（{model}）"
  likely: "推定{low}〜{high}%"
  too_few: "{low}〜{high}%：回数が少なく判断できません"

  nothing_played: "何もプレイされていません。この報告からは、遊んだときの様子は分かりません。{causes}"
  cut_short: "プレイテストは途中で打ち切られました。問題を見落としている可能性があります。{causes}"
  critic_cut_short: "批評モデルが途中で打ち切られたため（{why}）、修正案と再テストが欠けている可能性があります。"
  fixed_by_the_critic: "修正案の再テストで解消した指摘（{count}件）"
  retest_cut_short: "再テストが途中で打ち切られたため、修正案の効果は判定していません。{causes}"
  cause: "{total}回のうち{count}回が「{why}」で止まりました。"
  error_text: "エラーの原文：「{text}」"
  detail: "（{text}）"

  shortest: "このステージはクリアできます。最短は{actions}手です。"
  solvable: "このステージはクリアできます。見つかった最良の解は{actions}手です。"
  unsolvable: このステージはクリアできません。
  unproved: クリアできるかどうかは、検査では証明できませんでした。
  no_runs: プレイは行っていません。以下はすべて構造の検査によるものです。
  nothing_to_replay: プレイし直す必要のある謎はありませんでした。
  played_by: "プレイヤーは{players}です。"
  win_counts: "手助けなしのクリアは {won}。手助けが必要だったプレイは{helped}回です。"
  focus: "プレイしたのは{puzzles}だけなので、クリア数は数えません。"
  carried: "{count}個の謎は前回のプレイテストの結果を引き継ぎ、「引き継ぎ」と表示しています。"
  pictures_seen: プレイヤーは画像を見ました。画像そのものをテストしています。
  pictures_text: 画像はテストしていません。プレイヤーが読んだのは代替テキストです。
  pictures_mixed: "画像を見たプレイは{seen}回、代替テキストだけを読んだプレイは{text}回です。"
  hints_not_judged: ヒントの質は判定していません。このプレイヤーは文章を読めないので、つまずいてもヒントのせいとは言えません。ヒントを試すには、言語モデルでプレイしてください。
  unjudged: "このゲームでは判定できないことがあります。{parts}"
  unjudged solvability: クリアできるか、詰むことがあるかは検査していません。
  unjudged clues: どの文章が手がかりかは、プレイヤーが根拠に挙げた範囲でしか分かりません。
  unjudged unread text: 誰も読まなかった文章は調べられません。
  unjudged control: 難しさの基準になる、でたらめに試すプレイヤーはいません。
  unjudged edits: 批評による修正案はなく、結果を別の版に引き継ぐこともできません。

  findings: 指摘
  finding_tally: "指摘の内訳は、{counts}。"
  other_tally: "そのほかの指摘は、{counts}。"
  no_findings: 指摘はありません。
  no_open_findings: 対応が必要な指摘は残っていません。
  no_verdict: プレイが足りないため、問題があるかどうかは分かりません。
  open_findings: "指摘（{count}件）"
  new_findings: "新しい指摘（{count}件）"
  other_findings: "そのほかの指摘（{count}件）"
  fixed_findings: "解消した指摘（{count}件）"
  unknown_findings: "前回の指摘で、解消したか分からないもの（{count}件）"
  accepted_findings: "了承済みの指摘（{count}件）"
  accepted: 了承済み
  carried_over: 引き継ぎ
  place: 場所：
  fix: 最小の修正：
  seen_in: "該当したプレイは {share}。"
  attempts: "プレイヤーが試したことと、その理由（{count}）"
  earlier_run: 前回のプレイテストのプレイヤー
  step: "{number}手目："
  cited_reading: "根拠は「{source}」の文章：「{text}」"
  cited_reading_again: "根拠は「{source}」の文章"

  changes: 前回からの変化
  baseline: "{name} のプレイテストと比べています。"
  no_comparison: "比較はできません。{why}"
  obstacle cut short: 前回のプレイテストは、途中で打ち切られたか、一部の謎だけが対象でした。
  obstacle other players: プレイヤーが前回と異なります。比べるのは同じプレイヤーどうしだけです。
  obstacle too few runs: 回数が少なく判断できません。
  obstacle not reached: プレイヤーが同じ謎まで到達していません。
  quiet_puzzles: "変化がなく、結果を引き継いだ謎（{count}個）"
  new_puzzle: 新しい謎
  renamed: "前回は「{puzzle}」"
  removed_puzzles: "なくなった謎：{puzzles}"
  stuck_change: "「{puzzle}」で行き詰まったプレイは、修正前 {before}、修正後 {after}。"

  after: 修正の効果
  about_after: 再テストの対象は、批評の修正案をすべて適用したコピーです。
  remaining: 修正後のステージへの指摘
  proved_changes: プレイせずに検査で分かったこと

  chart: 謎のつながり
  about_chart: 箱はひとつの操作で、謎には順位と難しさを添えています。矢印は、その操作を必要とする次の操作を指します。
  actual_size: 原寸で表示
  needs: "{moves}のあと"

  puzzles: 難しい謎の順位
  about_puzzles: 「やさしい」はすぐ解けた謎、「とても難しい」は、手助けが必要だったか、でたらめに試すのと同じくらい間違えた謎です。回数と手数は、到達したプレイの中央値です。
  about_intervals: 「55〜100%」のような幅は、同じようなプレイヤー全体での割合の推定です（信頼度80%）。回数を増やすと狭まります。手がかりを見ていない場合や忘れた場合は、文章が弱いとは言えません。
  ranked: "{rank}位・{band}"
  settings: "合わせておくもの：{names}"
  tiers: "用意されたヒントを見たのは{runs}回（最大{most}段階目）"
  if_blind: "でたらめなら{count}回"
  delay: "解くまで{count}手"
  no_clue_known: 分かっていません
  clueless: 批評の判断では、手がかりになる文章はありません。
  clue_cited: プレイヤーが根拠に挙げたもの
  clue_judged: 批評の判断

  reading: 間違いと読み落とし
  mistakes: 多くのプレイヤーに共通する間違い
  unread: 誰も読まなかった文章
  skipped: クリアした人が飛ばした手がかり

  faults: プレイヤー側の失敗
  about_faults: ゲームの欠点には数えません。

  critic: 批評
  about_critic: "この節は{model}の判断で、測定の結果ではありません。引用はステージの文章と照合してあります。"
  judgements: 手がかりと判断した文章
  edits: 修正案
  proposal: "「{place}」への修正案"
  old: 現在：
  new: 修正案：
  why: 理由：
  result: 結果：
  rejected: 適用せず
  not_retested: コピーに適用（再テストなし）
  not_judged: 判定せず
  retested: 再テスト済み
  brought_new: "修正後のステージには、新しい指摘が{count}件あります。"
  gives_answer: この修正案は、答えをそのまま書いています。
  diff: ファイルの変更点
  about_diff: 修正はコピーに行い、新しい欠陥がないことを検査しました。
  unusable: 使えなかった内容

  cost: プレイヤーと費用
  control: でたらめに試すプレイヤー
  compared: プレイの費用
  about_cost: 手助けなしで通して遊んだプレイの合計です。「全履歴」は、同じプレイを、毎回すべての履歴を送り直す方式で行った場合の計算値です。
  not_compared: 手助けのあったプレイは公平に比べられないため、全履歴方式との比較はありません。
  apart: そのほかの費用
  all_spend: 費用
  revised: "{name}・修正後"
  with_assists: "{name}・手助けあり"
  the_critic: "{name}・批評"
  spent: "費用は {cost}（{tokens:,}トークン）です。"
  paid: "応答の一部はキャッシュから再利用しました。今回のプレイの支払いは{tokens:,}トークン、費用は {cost} です。"
  unconfirmed: "応答のなかった要求の分として、最大で{tokens:,}トークン（費用 {cost}）が加わる可能性があります。"

  runs: プレイの記録
  runs_after: 修正後のプレイの記録
  about_runs: 開くと経過を読めます。緑は進展、赤は失敗した試行、青は手助けです。
  run: "プレイ{number}・{player}"
  run_figures: "{actions:,}手・{turns:,}ターン・{tokens:,}トークン・費用 {cost}"
  folded: "ページを小さく保つため、{total:,}手のうち{steps:,}手を省略しました。指摘の根拠、進展のあった手、理由のある試行の順に残しています。記録ファイルにはすべてあります。"
  trace: "記録ファイル：{name}"
  gap: "{steps:,}手を省略（失敗{failed:,}）"
  steps lead-in: "テストする謎まで、代わりに進めた操作（{count}手）"
  steps reused: "同じプレイヤーの前回のプレイから写した操作（{count}手）"
  steps assist: "行き詰まったため、代わりに行った操作（{count}手）"
  assist: "手助け：行き詰まったため「{action}」と教えた"
  tier: 手助け：行き詰まったため、用意された次のヒントを見せた
  guess: 当て推量
  reason: "理由：{text}"
  clue: "根拠：{step}手目の文章"
  clue_premise: 根拠：冒頭の文章
  specialist: "担当：{name}"
  fact: "記憶：{text}"
  inferred: "推測：{text}"
  gained: "［入手：{names}］"
  lost: "［消費：{names}］"
  revealed: "［出現：{names}］"
  removed: "［消失：{names}］"

  heads:
    puzzles: [謎, 難しさ, 行き詰まり, 解き方, 間違えた回数, 手がかり]
    changes: [謎, 判定, 行き詰まり（前）, 行き詰まり（後）]
    mistakes: [試行, プレイ数, 根拠, 理由]
    unread: [読む方法, 文章, 手がかりと分かっている]
    skipped: [読む方法, 読まずにクリアしたプレイ]
    faults: [種類, 回数]
    judgements: [謎, 手がかりを読む方法, 引用, コメント]
    players: [プレイヤー, 手助けなしでクリア, その手数の中央値, 手助けあり]
    cost: [プレイヤー, クリア, 手数, トークン, トークン（全履歴）, 費用, 費用（全履歴）]
    apart: [用途, トークン, 費用]

  models:
    offline: 簡易プレイヤー
    human: 人
    relay: 外部のプレイヤー
    model-played: 言語モデル

  terms:
    high: 高
    medium: 中
    low: 低
    easy: やさしい
    moderate: ふつう
    hard: 難しい
    very hard: とても難しい
    never solved: 到達したが未解決
    not reached: 未到達
    not measured: 未測定
    reasoned: 推理
    guessed: 当て推量
    assisted: 手助け
    unsolved: 未解決
    new: 新規
    fixed: 解消
    unchanged: 変化なし
    unknown: 不明
    accepted: 了承済み
    cut short: 途中で打ち切り
    too few runs: 回数が少なく判断できません
    other players: プレイヤーが異なる
    stall never seen: 手がかりを見ていない
    stall forgotten: 手がかりを忘れた
    stall not acted on: 手がかりを見たが使わず
    stall no hint: 手がかりが不明
    stall unknown: 原因不明
    room_state: 冒頭の文章
    novice: 初心者
    careful: 慎重派
    hasty: せっかち
    forgetful: 忘れっぽい人
    expert: 熟練者
    won: クリア
    lost: 失敗
    done: 対象の謎を終了
    unfinished: 未完了
    interrupted: 中断
    softlocked: 詰み
    no_progress: 進展なし
    gave_up: 断念
    plan_ended: 計画の終了
    max_turns: ターン数の上限
    max_actions: 手数の上限
    max_tokens: トークンの上限
    max_cost: 費用の上限
    model_error: モデルのサービスの障害
    context_overflow: モデルが読める長さの超過
    refused: モデルによる拒否
    error: エラー
    parse failures: 意味の取れない応答
    stale names: その場にないものを使おうとした
    budget stops: 上限で止まったプレイ
    service errors: モデルのサービスへの要求の失敗
    unsolvable: クリア不能
    softlock: 詰み
    shortcut: 近道
    gimmick: 解けないギミック
    dangling: 未定義の名前
    duplicate: 二重の定義
    unreachable: 到達不能
    notes: 古いノート
    misleading-hint: 誤解を招くヒント
    weak-hint: 弱いヒント
    ambiguous-code: あいまいな暗号
    wrong-answer: 共通する誤答
    fatal-step: 致命的な一手
    not-understood: 通じない入力
    run-time-error: 実行時のエラー
    loose-end: 途切れた筋
    stall: 行き詰まり
    missed-clue: 手がかりの見落とし
    forgotten-clue: 忘れられる手がかり
    missing-reaction: 反応の不足
    skipped-clue: 読まれない手がかり
    unread-text: 読まれない文章
