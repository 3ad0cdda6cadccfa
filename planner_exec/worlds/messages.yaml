# Each phrase in English and in Japanese. A third form is what `check` prints, where that differs.

# Lists and names
comma: [", ", 、]
semicolon: ["; ", 。]
space: [" ", " "]
and: [" and ", と]
and also: [" and ", " かつ "]
and more: ["{shown} and {n} more", "{shown}、ほか{n}件"]
name: ["{name!r}", "「{name}」"]
key: ["{en}", "{ja}"]
condition: ["`{text}`", "「{text}」"]
the: ["the {kind} {name!r}", "{kind}「{name}」"]
gimmick of: ["the gimmick of {name!r}", "「{name}」のギミック"]
item: [item, アイテム]
object: [object, もの]
thing: [thing, ものやアイテム]
area: [area, エリア]
room: [room, 部屋]
event: [event, 出来事]
clue: [clue, 手がかり]
gimmick: [gimmick, ギミック]
combination: [combination of, 組み合わせ]
examine: [examine, 調べる操作]
no guess: [., 。]
guess: ["; did you mean {name!r}?", "。「{name}」の間違いではないか。"]
misspelt: ["; is it misspelt as {name!r}?", "。「{name}」と書き間違えていないか。"]
listing: ["{what}: {names}.", "{what}: {names}。"]
cause: [": {cause}", "。{cause}"]

# The file
doubt: ["{file}, line {line}: {cause}", "{file} の{line}行目: {cause}。", "{printed}"]
cut off:
  - "YAML takes # for a comment, so this is only {text!r}; if it goes on, put it in quotes"
  - "# から先はコメントになるため、「{text}」までしか読まれない。続きがあるなら引用符で囲む"
unparted:
  - "{text!r} is one entry; write several as [a, b], half-width, or put the one in quotes"
  - "「{text}」は1項目として読まれる。複数なら半角で [甲, 乙] と書き、1項目なら引用符で囲む"

# Definitions
defined again:
  - The {kind} {name} is defined {n} times; only the first counts.
  - "{kind}{name}が{n}回定義されている。有効なのは最初の定義だけ。"
never fires:
  - "Reaction {n} of {name!r} never fires: it duplicates an earlier reaction to {trigger}."
  - 「{name}」の{n}番目の反応は起こらない。{trigger}への反応が、それより前にある。
alike:
  - The {kind}s {names} differ only in case, width or spacing.
  - "{kind}{names}は、大文字と小文字、全角と半角、空白の違いしかない。"
dangling: ["{by} names {what}, {lack}{guess}", "{by}で、{what}が指定されているが、{lack}{guess}"]
no item: [which nothing gives, どこでも手に入らない]
no object: [which is not defined, 定義されていない]
no area: [which is not defined, 定義されていない]
no event: [which is no reaction's or combination's id, その識別名の反応も組み合わせもない]
no clue: [which is neither an object nor an id, ものの名前でも識別名でもない]
undeclared area:
  - "{name!r} is in the area {area!r}, which is not under areas{guess}"
  - 「{name}」のあるエリア「{area}」が、エリアの一覧にない{guess}
combination for: ["The combination for {name!r}", "「{name}」を作る組み合わせ"]
list of items: [The list of items, アイテムの一覧]

# Gimmicks
unknown gimmick:
  - "The gimmick of {name!r} has the unknown type {kind!r}{guess}"
  - 「{name}」のギミックの種類「{kind}」は見つからない{guess}
  - "{printed}"
unusable gimmick:
  - "The gimmick of {name!r} ({kind}) cannot be set up: “{text}”"
  - 「{name}」のギミック ({kind}) を用意できない。エラーは「{text}」。
  - "{printed}"
flawed gimmick:
  - "The gimmick of {name!r} ({kind}) cannot be solved: {flaw}."
  - 「{name}」のギミック ({kind}) は解けない。{flaw}。
  - "The gimmick of {name!r} ({kind}) cannot be solved: {flaw}{stop}"
impossible: ["this configuration is impossible: {text}", "この設定は成り立たない。理由は「{text}」"]
not actions: [its solution holds something that is not an Action, 解答に、操作でないものが含まれている]
does not win:
  - its solution does not win with seed {seed}{cause}
  - シード{seed}では、解答どおりに操作しても成功しない{cause}
step gives:
  - step {n} gives {text!r}
  - "{n}手目の結果は「{text}」"
  - step {n}, {action}, gives {text!r}
plugin fault: ["its plugin failed with “{text}”", "プラグインのエラーは「{text}」", "{printed}"]

# What no play reaches
unentered rooms: [Rooms that can never be entered, 入れない部屋]
unseen objects: [Objects that never come into view, 姿を現さないもの]
unobtained items: [Items that can never be obtained, 手に入らないアイテム]
idle reactions: [Reactions and combinations that can never happen, 起こらない反応と組み合わせ]
unsolved gimmicks: [Gimmicks that can never be solved, 解く機会のないギミック]
unshown texts: [Texts that are never shown, 表示されない文章]
false conditions: [Conditions that can never hold, 成り立たない条件]

# Winning
unsolvable: ["The stage cannot be won: {cause}{end}", "このステージはクリアできない。{cause}{end}"]
nothing gives: ["nothing gives the item {name!r}", "アイテム「{name}」がどこでも手に入らない"]
needs unsolved: ["it needs {what}, which cannot be solved", "必要な{what}が解けない"]
needs hidden: ["it needs {what}, which is hidden and never shown", "必要な{what}が、隠れたまま現れない"]
needs ungiven: ["it needs {what}, which nothing gives", "必要な{what}を得る方法がない"]
cycle: ["in a dependency cycle, {first} needs {rest}", "条件が循環している。{first}には{rest}が必要になる"]
which needs: [", which needs ", が必要で、それには]
every order fails: ["every order of play fails{cause}", "どの順番で進めても行き詰まる{cause}"]
needs twice: ["{action} needs {what} twice", "{action}には{what}が2つ必要になる"]
conflict:
  - "{action} takes away {what} that {other} needs"
  - "{other}に必要な{what}が{action}で失われる"
for ending: ["for {name!r}, {cause}", "エンディング「{name}」は、{cause}"]
only bad endings: [every ending is a bad one, バッドエンディングしかない]
unreachable ending:
  - "The ending {name!r} cannot be reached: {cause}."
  - エンディング「{name}」にはたどり着けない。{cause}。
over the limit: ["it takes {n} moves, which is over the limit", "{n}手かかり、手数制限を超える"]
nothing leads: [nothing leads to it, そこへ至る操作がない]
never holds: [its condition never holds, 条件が決して成り立たない]
never happens: ["{actions} can never happen", "{actions}が決して起こらない"]
softlock: ["{action} can leave the stage unwinnable{cause}.", "{action}のあと、クリアできなくなることがある{cause}。"]
takes away: ["it takes away {what}", "{what}が失われる"]
shortcut:
  - A shortcut{through} wins in {n} where the full chain takes {full} actions. It bypasses {skipped}.
  - 本来は{full}手かかるところを、{through}{n}手でクリアできる。飛ばされるのは{skipped}。
through: [" through {actions}", "{actions}を通って"]
shortcut to:
  - A shortcut of length {n} reaches {name!r}. It bypasses {skipped}.
  - エンディング「{name}」に{n}手で着く近道がある。飛ばされるのは{skipped}。
  - A shortcut reaches {name!r} in {n} actions. It bypasses {skipped}.

# Notes
stale herring:
  - The red herring {name!r} is no object or item{guess}
  - ミスリードの「{name}」は、ものでもアイテムでもない{guess}
stale route: ["The route in the notes does not win: {fault}", "ノートの手順ではクリアできない。{fault}"]
step fails: ["step {n}, {action}, fails. {text}", "{n}手目の{action}が失敗する。ゲームの返答は「{text}」。"]
ends early: [it ends before the goal., ゴールの前で終わっている。]
stale hint: ["Hint {n} in the notes {fault}", "ノートの{n}番目のヒントで、{fault}"]
misquotes: ["quotes {text!r}, not in {action}.", "引用の「{text}」が、{action}の文章にない。"]
no such action:
  - has {words}, which is not an action of the game.
  - "{words}は、このゲームの操作ではない。"
  - has {action}, which is not an action of the game.
no such name: ["names {what}, which does not exist{guess}", "{what}は存在しない{guess}"]

# A search that was cut short
cut short: ["The search {stop}. Not settled: {questions}.", "探索は{stop}。確かめられなかったのは、{questions}。"]
at states: ["stopped at {n:,} states", "{n:,}状態で打ち切られた"]
at max states: ["stopped at --max-states {n:,}", "--max-states {n:,} で打ち切られた"]
out of memory: [ran out of memory, メモリ不足で止まった]
whether shortest: [the shortest solution, 最短の手順]
whether winnable: [whether it can be won, クリアできるかどうか]
whether ruinable: [whether a player can ruin it, 詰みがあるかどうか]
other endings: [the endings that were not found, 見つかっていないエンディング]
dead content: [dead content, たどり着けない部分]
stopped: ["it stopped {when}", "{when}打ち切った"]
after states: ["at {n:,} states", "{n:,}状態で"]
after seconds: ["after {n:g} s", "{n:g}秒で"]
after nothing new: ["after {n:g} s with nothing new", "新しい発見が{n:g}秒なかったため"]
at memory limit: [at its memory limit, メモリの上限で]
chance: ["chance plays a part, and it tried {n} of the seeds", "偶然の要素があり、試したシードは{n}個だけ"]
not exhaustive:
  - "The search was not exhaustive: {causes}. There may be more to find."
  - すべては探索していない。{causes}。ほかにも問題があるかもしれない。

# Stories and other worlds
at line: ["{file}, line {line}: {message}", "{file} の{line}行目: {message}"]
at knot: ["{file}, knot {knot}: {message}", "{file} のノット「{knot}」: {message}"]
in file: ["{file}: {message}", "{file}: {message}"]
trap: ["No ending can be reached after {action}.", "{action}のあとは、どのエンディングにもたどり着けない。"]
no ending: [No ending can be reached., どのエンディングにもたどり着けない。]
no good ending: [No good ending can be reached., バッドエンディングにしかたどり着けない。]
ending out of reach: ["The ending {name!r} cannot be reached.", "エンディング「{name}」にはたどり着けない。"]
ending not reached: ["The ending {name!r} was not reached.", "エンディング「{name}」には、探索した範囲では着かなかった。"]
never shown: ["Never shown: “{text}”{more}{to}.", "表示されない文章:「{text}」{more}{to}。"]
not reached: ["Not reached: “{text}”{more}{to}.", "探索した範囲では表示されなかった文章:「{text}」{more}{to}。"]
more passages: [" and {n} more", "ほか{n}件"]
to line: [", to line {n}", "、{n}行目まで"]
no fallback:
  - The function {name!r} has no fallback in ink, so it was taken to return 0.
  - 関数「{name}」は物語の中に代わりの定義がないため、0を返すものとした。
  - "{name}() has no fallback in ink, so it was taken to return 0."
run-time-error: ["The error is “{text}”", "エラーは「{text}」。", "{text}"]
loose-end: [The story runs out here., ここで物語が途切れる。, "{text}"]
endless loop: ["an endless loop, with no choice in it", 選択肢のない無限ループがある。]
runtime failed: ["the runtime failed, as on a division by zero", ゼロ除算などで、実行が止まった。]
