"""The words by which people label their secrets, as patterns for regex's verbose mode, in any letter case."""

import re
from functools import cache

import regex

from flashgram.text.tokenizer import fold

PASSWORD = r"""
    pass[ ]?words? | passwd | pass[ ]?codes? | pass[ ]?phrases? | wallet[ ]seed
  | (?:seed|recovery|secret|mnemonic)[ ](?:phrases?|words)
  | (?:pass|kenn)w[oö]rt(?:er)? | wachtwoord(?:en)? | lösenord | passord | adgangskoder? | kodeord | salasanat?
  | mots?[ ]de[ ]passe | contrase[ñn]as? | contrasenya | palavras?-passe | parola[ ]d'ordine
  | парол[ьияі] | лозинка | κωδικ(?:ός|οί)(?:[ ]πρόσβασης)? | jelsz(?:ó|avak) | kata[ ]sandi | mật[ ]khẩu
  | \b (?: senhas? | has[łl][oa] | hesl[oa] | lozinka | geslo | [şs]ifre(?:si|m|ler)? | parol[aă](?:sı)? | mdp )
  | 密码 | 密碼 | 口令 | パスワード | 暗証番号 | 비밀번호 | 비번 | รหัสผ่าน
  | पासवर्ड | סיסמה | كلمة[ ](?:المرور|السر) | رمز[ ]عبور
"""
"""Whatever follows one of these and a colon is a secret. German and Dutch put other words before them."""

KEY = r"""
    pwd? | (?:recovery|backup)[ ](?:codes?|keys?) | security[ ](?:question[ ])?answers?
  | (?:api|access|secret|licen[cs]e|product|network|wi-?fi|wlan|wpa2?|lizenz)[ _-]?(?:keys?|schlüssel)
"""
"""The same, as whole words only."""

CODE = r"""
    (?:door|gate|alarm|safe|lock|garage|entry|access|unlock|security|login|verification|pin|sim|wi-?fi)[ _-]?codes?
  | (?:safe|lock|padlock)[ ]combination | (?:tür|zugangs|tresor|alarm|sicherheits|entsperr)-?codes? | geheimzahl(?:en)?
  | digicode | code[ ](?:secret|d'accès|d'entrée) | c[óo]digo[ ]de[ ](?:acceso|acesso|la[ ]puerta)
  | пин(?:-?код)? | код[ ](?:доступа|от[ ]\w+|домофона) | cv[vc]2? | puk | 验证码
"""
"""These label a number, or any short value after a colon."""

PIN = r"pin | code | combination | otp | tan | kombination | c[óo]digo | codice | код | kod | clave"
"""These label a number of four digits or more. "The pin is 13" is no secret."""

TERM = r"psk | secret | token | private[ _-]?(?:key|schlüssel)"
"""Notes also define these, as in "Token: a unit of text". They label one word, or what does not look like one."""

LOGIN = r"pass | login | credentials | zugangsdaten | wi-?fi | wlan"
"""These label only what mixes letters and digits. "First pass: done" is no secret."""

COLLECTION = r"credentials | logins | secrets | zugangsdaten | zugänge | identifiants | credenciales | (?-i:PINs)"
"""Besides the first three kinds, these head a list of secrets."""

OWNER = r"""
    for | of | to | at | on | für | von | vom | zum | zur | des | der | du | de | del | della | do | da | pour | para
  | per | voor | van | för | til | till | dla | pro | от | для | к | на | до | від
"""
"""What links a label to the thing that it opens: "Password for the router"."""

IS = r"is | was | ist | lautet | war | est | es | è | é | är | er | jest | je | это | adalah | là"

LITTLE_WORD = r"""
    an? | the | not | no | too | very | so | as | also | only | never | always | often | usually | then | still | just
  | in | on | at | of | to | for | under | by | with | from | and | or | but | if | when | that | this | what | it | its
  | your | my | one | being | like | more | enough
  | eine? | der | die | das | nicht | kein | zu | sehr | nur | auch | im | auf | für | und | oder | aber | genug
  | une? | una | le | la | el | muy | très | trop | pas | molto | muito | niet | een | te | не
"""
"""After "the password is", these go on with a sentence about passwords."""

QUALITY = r"""
    long | short | strong | weak | safe | secure | insecure | secret | simple | easy | hard | good | bad | wrong | right
  | correct | incorrect | valid | invalid | empty | blank | missing | known | unknown | sent | set | kept | lost | shown
  | written | hidden | stolen | forgotten | chosen | optional | necessary | important | unique | random | used
  | \w{4,}ed | lang | kurz | sicher | unsicher | falsch | richtig | geheim | leer | bekannt | nötig | wichtig
  | ge\w{3,}t
"""
"""So do these, at the end of a clause or before a little word. Any other word is taken for the password."""

_HINT = re.compile(  # for a word in small letters
    rf"""
      {PASSWORD} | (?<![a-z]) (?: {TERM} | {LOGIN} | {PIN} | pwd? ) s? (?![a-z])
    | (?: codes? | keys? | puk | cv[vc]2? ) \b | schlüssel | geheimzahl | zugänge | identifiants | credenciales
    | пин | 验证码 | ^\W* (?: answers? | phrases? | seed | recovery | mnemonic | passe | parola | sandi | khẩu
                           | المرور | السر | عبور ) \b
    """,
    re.VERBOSE,
)


@cache
def is_hint(word: str) -> bool:
    """Every label holds such a word. Testing for it spares most lines the slow patterns."""
    return _HINT.search(fold(word)) is not None


def may_hold_one(text: str) -> bool:
    return any(map(is_hint, text.split()))


@cache
def compiled(pattern: str) -> regex.Pattern[str]:
    """On first use, since a pattern that holds all the labels is slow to compile."""
    return regex.compile(pattern, regex.IGNORECASE | regex.VERBOSE)
