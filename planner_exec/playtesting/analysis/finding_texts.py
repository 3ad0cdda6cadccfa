"""What findings say, in each stage language."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Texts:
    one_run: str
    many_runs: str
    findings: Mapping[str, tuple[str, str]]
    """A message and the smallest fix, by kind or by the cause of a stall."""
    evidence: Mapping[str, str]

    def counted(self, values: dict[str, object]) -> dict[str, object]:
        """The values, with `runs` spelling out the number `of`."""
        total = values.get("of")
        return {**values, "runs": self.one_run if total == 1 else self.many_runs.format(total)}


_ENGLISH = Texts(
    one_run="1 run",
    many_runs="{} runs",
    findings={
        "unsolvable": (
            "The stage cannot be won.",
            "Supply the missing link that the evidence names.",
        ),
        "softlock": (
            "{action} can leave the stage unwinnable.",
            "Let the player keep or regain what it takes away, or make it wait until it is safe.",
        ),
        "shortcut": (
            "A shortcut skips much of the stage: the shortest win has length {n}.",
            "Hide the object that it uses until the skipped puzzles are done, or require them.",
        ),
        "gimmick": ("A gimmick cannot be solved.", "Correct its settings."),
        "dangling": ("The stage names something that it lacks.", "Correct the name or define it."),
        "duplicate": ("Something is defined twice.", "Remove or rename one of the two."),
        "unreachable": ("Part of the stage is out of reach.", "Add a way to it, or remove it."),
        "notes": ("The notes no longer match the stage.", "Bring the notes up to date."),
        "cut-short": ("The check did not finish.", "Run check with a larger --max-states."),
        "problem": ("The check found a problem.", "Correct what the evidence names."),
        "no hint": (
            "No text hints at {action}, and the player guessed or got stuck in {n} of {runs}.",
            "Add a sentence, to something read before it, that suggests why it would work.",
        ),
        "not acted on": (
            "The hint for {action} was in view and not acted on in {n} of {runs}.",
            "Make the hint name one more property that only the right thing has.",
        ),
        "never seen": (
            "The player met {action} without having seen its clue in {n} of {runs}.",
            "Put the clue on the way to the puzzle, or point to where it is.",
        ),
        "forgotten": (
            "The clue for {action} had been read but was out of mind in {n} of {runs}.",
            "Echo the clue near the place where it is needed.",
        ),
        "unknown": (
            "The player guessed or got stuck at {action} in {n} of {runs}; the cause is unknown.",
            "List its hint in the stage's notes, or add one if there is none.",
        ),
        "misleading-hint": (
            "The text of {source} led to the wrong attempt {action} in {n} of {runs}.",
            "Reword that text, or answer the attempt with a nudge towards the right one.",
        ),
        "missing-reaction": (
            "{action} was tried in {n} of {runs}, and the stage has no answer to it.",
            "Add a reply that says why it does not work.",
        ),
        "skipped-clue": (
            "The clue in {action} was never read in {n} of {runs} that won.",
            "If it matters, make a later step require it.",
        ),
        "unread-text": (
            "Texts that nobody read in {runs}: {n}.",
            "Point to those that matter.",
        ),
        "hints-not-judged": (
            "Hint quality was not judged: the offline player does not understand prose.",
            "Playtest with a language model (--model), or add people's traces.",
        ),
    },
    evidence={
        "path": "Path: {path}",
        "guessed": "Found by trial in {n} of {runs}.",
        "assisted": "Solved only with an assist in {n} of {runs}.",
        "unsolved": "Possible but never done in {n} of {runs}.",
        "reasoned": "Reasoned out in {n} of {runs}.",
        "wasted": "Wasted attempts: {n} in {runs}.",
        "blind": "The blind player's median: {n} a run.",
        "hint": "Hint in {source}: “{text}”",
        "proposed hint": "Hint in {source}, in the critic's judgement: “{text}”",
        "never read": "The clue in {source} was never read in {runs}.",
        "cited": "{source} says: “{text}”",
        "reason": "A player's reason: “{text}”",
        "instead": "What works: {action}",
    },
)

_JAPANESE = Texts(
    one_run="1回のプレイ",
    many_runs="{}回のプレイ",
    findings={
        "unsolvable": ("このステージはクリアできない。", "根拠に挙がっている、欠けた手順を補う。"),
        "softlock": (
            "{action} をすると、クリアできなくなることがある。",
            "失うものを残すか、取り戻せるようにする。または、安全になるまで実行できなくする。",
        ),
        "shortcut": (
            "多くの謎を飛ばして、{n}手でクリアできる近道がある。",
            "飛ばされる謎を解くまで近道の対象を隠すか、その謎を条件にする。",
        ),
        "gimmick": ("解けないギミックがある。", "ギミックの設定を直す。"),
        "dangling": ("存在しないものの名前が使われている。", "名前を直すか、定義を加える。"),
        "duplicate": ("二重に定義されているものがある。", "片方を消すか、名前を変える。"),
        "unreachable": ("たどり着けない部分がある。", "そこへ至る手順を加えるか、削除する。"),
        "notes": ("ノートがステージの内容と合っていない。", "ノートを更新する。"),
        "cut-short": (
            "検査が最後まで終わらなかった。",
            "--max-states を増やして check を実行する。",
        ),
        "problem": ("検査で問題が見つかった。", "根拠に挙がっている箇所を直す。"),
        "no hint": (
            "{action} にはヒントがなく、{runs}のうち{n}回は、当てずっぽうか行き詰まりになった。",
            "先に読む文章に、それがうまくいく理由をほのめかす一文を加える。",
        ),
        "not acted on": (
            "{action} のヒントは、{runs}のうち{n}回で、見えていたのに活かされなかった。",
            "正解のものだけが持つ特徴を、ヒントにもうひとつ加える。",
        ),
        "never seen": (
            "{runs}のうち{n}回は、手がかりを見ないまま {action} の謎に取り組んだ。",
            "手がかりを謎までの道筋に置くか、そのありかを示す。",
        ),
        "forgotten": (
            "{action} の手がかりは、{runs}のうち{n}回で、読まれたあと忘れられていた。",
            "必要になる場所の近くで、手がかりにもう一度触れる。",
        ),
        "unknown": (
            "{action} は、{runs}のうち{n}回で当てずっぽうか行き詰まりになった。原因は不明。",
            "ヒントをステージのノートに記す。ヒントがなければ加える。",
        ),
        "misleading-hint": (
            "{source} の文章が、{runs}のうち{n}回で、誤った操作 {action} を招いた。",
            "その文章を書き直すか、この操作に正解へ導く反応を付ける。",
        ),
        "missing-reaction": (
            "{action} は{runs}のうち{n}回で試されたが、専用の反応がない。",
            "うまくいかない理由を伝える反応を加える。",
        ),
        "skipped-clue": (
            "クリアした{runs}のうち{n}回は、{action} の手がかりを読んでいない。",
            "大事な手がかりなら、あとの手順の条件にする。",
        ),
        "unread-text": (
            "{runs}で誰も読まなかった文章が{n}件ある。",
            "大事なものには誘導を加える。",
        ),
        "hints-not-judged": (
            "ヒントの質は判定していない。オフラインのプレイヤーは文章を理解しないため。",
            "言語モデル (--model) でプレイテストするか、人のプレイ記録を加える。",
        ),
    },
    evidence={
        "path": "手順: {path}",
        "guessed": "{runs}のうち{n}回は、試行錯誤で見つけた。",
        "assisted": "{runs}のうち{n}回は、助けを受けて解いた。",
        "unsolved": "{runs}のうち{n}回は、できる状態だったが実行しなかった。",
        "reasoned": "{runs}のうち{n}回は、推理して解いた。",
        "wasted": "無駄な試行は、{runs}で計{n}回。",
        "blind": "ランダムなプレイヤーの中央値は、1プレイあたり{n}回。",
        "hint": "{source} のヒント:「{text}」",
        "proposed hint": "{source} のヒント (批評モデルの判断):「{text}」",
        "never read": "{source} の手がかりは、{runs}で一度も読まれなかった。",
        "cited": "{source} の文章:「{text}」",
        "reason": "プレイヤーの理由:「{text}」",
        "instead": "正しい操作: {action}",
    },
)

TEXTS = {"en": _ENGLISH, "ja": _JAPANESE}
