"""Signs that a sentence denies, asks or supposes, in the more widely written languages.

In any other language these find only question marks, and the model is trusted for the rest.
"""

import regex

from memories.text import fold

_SENTENCE_BREAK = regex.compile(
    r"(?<=[!?؟।]\s|[。！？\n])|(?<=\.\s)(?<!\b(?:Dr|Mr|Mrs|Ms|Prof|St|\p{Lu}|\w\.\w)\.\s)(?!\d)"
)
_CLAUSE_BREAK = regex.compile(
    r"[,;:](?!\d)|[，、；—]|\s-\s|(?=¿)|但是|可是|不过|けど"
    r"|\b(?:and|but|because|so|although|though|whereas|pero|porque|mais|aber|und|но)\b",
    regex.IGNORECASE,
)
# The patterns below read folded text.
_NEGATION = regex.compile(
    r"n't\b|\bn'(?=\w)|\b(?:not(?! only| just)|no|never|cannot|nobody|nothing|neither|nor"
    r"|(?:do|does|did|is|are|was|ca|wo|have|has)nt"
    r"|nunca|jamas|tampoco|nao|ne|pas|jamais|non|nicht|kein\w{0,2}|nie|niemals|niet|geen|nooit"
    r"|inte|ikke|degil|tidak|bukan|не|нет|никогда|ні|δεν|لا|لم|لن|ليس|לא|नहीं|안|못)\b"
    r"|(?<!差|对|對)不(?![错錯久过過仅僅但少])|[没沒]|(?<![少危])な(?:い|かった)|ません|[않없]|ไม่"
)
_NEGATIVE_PREFIX = regex.compile(r"\b(?:non|no)-(?!one\b|longer\b)", regex.IGNORECASE)
_PORTUGUESE_IN_THE = regex.compile(r"\bno (?=\p{Lu})")
_QUESTION_END = regex.compile(r"(?:[?؟]|[吗嗎]|(?:です|ます|ません|した)か)[\W_]{0,8}$")
_QUESTION_START = regex.compile(
    r"\W*(?:¿|(?:(?:what|where|when|why|who|how|which) )?"
    r"(?:do|does|did|am|is|are|was|were|can|could|should|shall|would|will)"
    r" (?:i|you|we|he|she|they|it|my|your|there)\b)"
)
_SUPPOSITION = regex.compile(
    r"\b(?:if|unless|suppose|supposing|imagine|pretend|hypothetically|i wish|let's say|maybe"
    r"|perhaps|might|would(?! (?:like|love|prefer|rather))"
    r"|ojala|supongamos|imagina|falls ich|wenn ich|angenommen|если|якщо|만약|अगर)\b"
    r"|^\W*(?:si|se eu|se io)\b|如果|假如|假设|假設|要是|もし|仮に"
)
_SMALL_TALK = regex.compile(
    r"\b(?:hello|thanks?|thx|cheers|bye|goodbye|good|great|nice|cool|fine|well|awesome|perfect"
    r"|sure|sorry|morning|afternoon|evening|night|day|today|lot|sounds?|see|later|soon|meet|talk"
    r"|got|haha\w*|welcome|appreciate|help|helps|helpful|makes? sense|alright|right|hope|take care"
    r"|hola|gracias|muchas|buen[oa]s|dias|bien|adios|ola|obrigad[oa]|bonjour|merci|beaucoup|salut"
    r"|hallo|danke|guten|tag|ciao|grazie|привет|спасибо|здравствуйте|안녕하세요|감사합니다)\b"
    r"|[你您]好|[谢謝]{2}|再[见見]|早上好|好的|晚安|哈哈+|こんにちは|ありがとう|おはよう"
)
_PLAINLY_ENGLISH = regex.compile(r"\bI\b(?!\.)|(?i:\b(?:the|and|with|this|have|our|i'm)\b)|\bMy\b")
_FIRST_PERSON = regex.compile(r"(?:i|my|we|our)\b")


def sentences_of(text: str) -> list[str]:
    """Joined together, they are the text again."""
    return [sentence for sentence in _SENTENCE_BREAK.split(text) if sentence]


def clauses_of(sentence: str) -> list[str]:
    return [clause for clause in _CLAUSE_BREAK.split(sentence) if clause.strip()]


def denies(text: str) -> bool:
    return bool(_NEGATION.search(fold(_PORTUGUESE_IN_THE.sub("", text))))


def is_negated(clause: str) -> bool:
    """Unlike `denies`, not for a prefix: "reads non-fiction" affirms."""
    return denies(_NEGATIVE_PREFIX.sub("", clause))


def asks(text: str) -> bool:
    folded = fold(text).strip()
    return bool(_QUESTION_END.search(folded) or _QUESTION_START.match(folded))


def supposes(text: str) -> bool:
    return bool(_SUPPOSITION.search(fold(text)))


def without_small_talk(text: str) -> str:
    return _SMALL_TALK.sub(" ", fold(text))


def is_plainly_english(text: str) -> bool:
    return bool(_PLAINLY_ENGLISH.search(text))


def is_first_person(text: str) -> bool:
    return bool(_FIRST_PERSON.match(fold(text)))
