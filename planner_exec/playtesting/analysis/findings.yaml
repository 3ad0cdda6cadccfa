# What findings say. Each has a message and the smallest fix, by kind or by the cause of a stall.
en:
  runs: [1 run, "{} runs"]
  findings:
    unsolvable: [The game cannot be won., Supply the missing link that the evidence names.]
    softlock:
      - "{action} can leave the game unwinnable."
      - Let the player keep or regain what it takes away, or make it wait until it is safe.
    shortcut:
      - "A shortcut skips much of the stage: the shortest win has length {n}."
      - Hide the object that it uses until the skipped puzzles are done, or require them.
    gimmick: [A gimmick cannot be solved., Correct its settings.]
    dangling: [The stage names something that it lacks., Correct the name or define it.]
    duplicate: [Something is defined twice., Remove or rename one of the two.]
    unreachable: [Part of the stage is out of reach., "Add a way to it, or remove it."]
    ending: [An ending cannot be reached., "Add a way to it, or remove it."]
    never-holds: [A condition can never hold., "Correct it, or remove what it guards."]
    file: [The file may not be read as you meant it., Put the text in quotation marks.]
    run-time-error: [The story can stop with an error., Correct the line that the evidence names.]
    loose-end: [The story can run out without an ending., "Add a divert, a choice or an END there."]
    unseen-text: [Some text is never shown., "Add a way to it, or remove it."]
    notes: [The notes no longer match the stage., Bring the notes up to date.]
    not found:
      - The check found no way to part of the story, though there may be one.
      - Play to it yourself, or give check more --seconds.
    cut-short: [The check did not finish., "If a limit stopped it, run check with a larger --max-states."]
    problem: [The check found a problem., Correct what the evidence names.]
    no hint:
      - No player named a clue for {action}, and they guessed or got stuck in {n} of {runs}.
      - If a text is meant as its clue, sharpen it. If none is, add one to something read before.
    clueless:
      - >-
        In the critic's judgement no text hints at {action}.
        The player guessed or got stuck in {n} of {runs}.
      - Add a sentence, to something read before it, that suggests why it would work.
    not acted on:
      - The hint for {action} was in view and did not lead there in {n} of {runs}.
      - Make the hint name one more property that only the right answer has.
    cited in vain:
      - The text that players relied on for {action} did not lead there in {n} of {runs}.
      - If that text is the hint, make it name one more property of the right answer. If not, add a hint.
    never seen:
      - The player met {action} without having seen its clue in {n} of {runs}.
      - Put the clue on the way to the puzzle, or point to where it is.
    forgotten:
      - The clue for {action} had been read but was out of mind in {n} of {runs}.
      - Echo the clue near the place where it is needed.
    unknown:
      - The player guessed or got stuck at {action} in {n} of {runs}; the cause is unknown.
      - Read the attempts and their reasons, and add a hint if there is none.
    misleading-hint:
      - What {source} shows led to the wrong attempt {action} in {n} of {runs}.
      - Reword that text, or answer the attempt with a nudge towards the right one.
    ambiguous-code:
      - What {source} shows was read as the wrong answer {action} in {n} of {runs}.
      - Reword the clue so that it rules this reading out, or accept this answer too.
    wrong-answer:
      - The same wrong answer, {action}, was given in {n} of {runs}.
      - Give it a reply of its own.
    fatal-step:
      - "{action} lost the game in {n} of {runs}."
      - If that is not what you intend, warn of it beforehand.
    missing-reaction:
      - "{action} was tried in {n} of {runs}, and the game has no answer to it."
      - Add a reply that says why it does not work.
    more-mistakes:
      - "Only the {most} commonest attempts with no answer are findings. There are {n} more."
      - Add replies to those that a player would expect to work.
    not-understood:
      - "Commands that the game did not understand: {n}."
      - Add the commonest as synonyms.
    skipped-clue:
      - The clue in {action} was never read in {n} of {runs} that won.
      - If it matters, make a later step require it.
    unread-text: ["Texts that nobody read in {runs}: {n}.", Point to those that matter.]
    hints-not-judged:
      - "Hint quality was not judged: the offline player does not understand prose."
      - Playtest with a language model (--model), or add people's traces.
  evidence:
    path: "Path: {path}"
    guessed: Found by trial in {n} of {runs}.
    assisted: Solved only with help in {n} of {runs}.
    unsolved: Reached but never solved in {n} of {runs}.
    reasoned: Reasoned out in {n} of {runs}.
    tiers: Your own hints were given in {n} of {runs}.
    wasted: "Wasted attempts: {n} in {runs}."
    blind: "A player that reads nothing wastes {n}."
    hint: "Hint in {source}: “{text}”"
    proposed hint: "Hint in {source}, in the critic's judgement: “{text}”"
    cited hint: "Players relied on {source}: “{text}”"
    never read: The clue in {source} was never read in {runs}.
    cited: "{source} shows: “{text}”"
    reason: "A player's reason: “{text}”"
    tried: "Tried {action}, with the reason: “{text}”"
    tried in: "{action}: {n} of {runs}"
    also: "Also tried: {action}"
    instead: "What works: {action}"

ja:
  runs: [1回のプレイ, "{}回のプレイ"]
  findings:
    unsolvable: [このゲームはクリアできない。, 根拠に挙がっている、欠けた手順を補う。]
    softlock:
      - "{action}のあと、クリアできなくなることがある。"
      - 失うものを残すか、取り戻せるようにする。または、安全になるまで実行できなくする。
    shortcut:
      - 多くの謎を飛ばして、{n}手でクリアできる近道がある。
      - 飛ばされる謎を解くまで近道の対象を隠すか、その謎を条件にする。
    gimmick: [解けないギミックがある。, ギミックの設定を直す。]
    dangling: [存在しないものの名前が使われている。, 名前を直すか、定義を加える。]
    duplicate: [二重に定義されているものがある。, 片方を消すか、名前を変える。]
    unreachable: [たどり着けない部分がある。, そこへ至る手順を加えるか、削除する。]
    ending: [たどり着けないエンディングがある。, そこへ至る手順を加えるか、削除する。]
    never-holds: [決して成り立たない条件がある。, 条件を直すか、その部分を削除する。]
    file: [ファイルが意図どおりに読まれていないおそれがある。, その文章を引用符で囲む。]
    run-time-error: [物語がエラーで止まることがある。, 根拠に挙がっている行を直す。]
    loose-end: [物語が結末のないまま途切れることがある。, その箇所に、行き先か選択肢か結末を加える。]
    unseen-text: [表示されない文章がある。, そこへ至る手順を加えるか、削除する。]
    notes: [ノートがステージの内容と合っていない。, ノートを更新する。]
    not found:
      - 検査では行き方が見つからなかった部分がある。行き方がないとは限らない。
      - 自分でそこまで遊んでみるか、--seconds を増やして check を実行する。
    cut-short: [検査が最後まで終わらなかった。, 上限で止まった場合は、--max-states を増やして check を実行する。]
    problem: [検査で問題が見つかった。, 根拠に挙がっている箇所を直す。]
    no hint:
      - "{action}の手がかりを挙げたプレイヤーはおらず、{runs}のうち{n}回は当てずっぽうか行き詰まりになった。"
      - 手がかりのつもりの文章があれば、はっきりさせる。なければ、先に読む文章に加える。
    clueless:
      - 批評モデルの判断では、{action}にはヒントがない。{runs}のうち{n}回は当てずっぽうか行き詰まりになった。
      - 先に読む文章に、それがうまくいく理由をほのめかす一文を加える。
    not acted on:
      - "{action}のヒントは、{runs}のうち{n}回で、見えていたのに正解につながらなかった。"
      - 正解だけが持つ特徴を、ヒントにもうひとつ加える。
    cited in vain:
      - "{action}でプレイヤーが頼りにした文章は、{runs}のうち{n}回で、正解につながらなかった。"
      - その文章がヒントなら、正解の特徴をもうひとつ加える。そうでなければ、ヒントを加える。
    never seen:
      - "{runs}のうち{n}回は、手がかりを見ないまま{action}の謎に取り組んだ。"
      - 手がかりを謎までの道筋に置くか、そのありかを示す。
    forgotten:
      - "{action}の手がかりは、{runs}のうち{n}回で、読まれたあと忘れられていた。"
      - 必要になる場所の近くで、手がかりにもう一度触れる。
    unknown:
      - "{action}は、{runs}のうち{n}回で当てずっぽうか行き詰まりになった。原因は不明。"
      - 試した操作とその理由を読み、ヒントがなければ加える。
    misleading-hint:
      - "{source}の文章が、{runs}のうち{n}回で、誤った操作{action}を招いた。"
      - その文章を書き直すか、この操作に正解へ導く反応を付ける。
    ambiguous-code:
      - "{source}の文章が、{runs}のうち{n}回で、誤答{action}と読まれた。"
      - この読み方ができないよう手がかりを書き直すか、この答えも正解にする。
    wrong-answer:
      - 同じ誤答{action}が、{runs}のうち{n}回あった。
      - この答えに専用の反応を付ける。
    fatal-step:
      - "{runs}のうち{n}回は、{action}でクリアを逃した。"
      - 意図したものでなければ、前もって警告する。
    missing-reaction:
      - "{action}は{runs}のうち{n}回で試されたが、専用の反応がない。"
      - うまくいかない理由を伝える反応を加える。
    more-mistakes:
      - 反応のない操作は、多い順に{most}件だけを指摘にしている。ほかに{n}件ある。
      - プレイヤーがうまくいくと思いそうな操作に、反応を加える。
    not-understood: ["ゲームが理解しなかった入力が{n}件ある。", 多いものを同義語として加える。]
    skipped-clue:
      - クリアした{runs}のうち{n}回は、{action}の手がかりを読んでいない。
      - 大事な手がかりなら、あとの手順の条件にする。
    unread-text: ["{runs}で誰も読まなかった文章が{n}件ある。", 大事なものには誘導を加える。]
    hints-not-judged:
      - ヒントの質は判定していない。オフラインのプレイヤーは文章を理解しないため。
      - 言語モデル (--model) でプレイテストするか、人のプレイ記録を加える。
  evidence:
    path: "手順: {path}"
    guessed: "{runs}のうち{n}回は、試行錯誤で見つけた。"
    assisted: "{runs}のうち{n}回は、助けを受けて解いた。"
    unsolved: "{runs}のうち{n}回は、たどり着いたが解けなかった。"
    reasoned: "{runs}のうち{n}回は、推理して解いた。"
    tiers: "{runs}のうち{n}回は、作者の用意したヒントを受けた。"
    wasted: 無駄な試行は、{runs}で計{n}回。
    blind: 何も読まないプレイヤーの無駄な試行は{n}回。
    hint: "{source}のヒント:「{text}」"
    proposed hint: "{source}のヒント (批評モデルの判断):「{text}」"
    cited hint: "プレイヤーが頼った{source}の文章:「{text}」"
    never read: "{source}の手がかりは、{runs}で一度も読まれなかった。"
    cited: "{source}の文章:「{text}」"
    reason: "プレイヤーの理由:「{text}」"
    tried: "{action}を試した。理由:「{text}」"
    tried in: "{action}: {runs}のうち{n}回"
    also: "ほかに試された操作: {action}"
    instead: "正しい操作: {action}"
