#include "fg_ascii.h"

#include "fg_internal.h"

/* A character beyond ASCII says whose spelling comes next. The spellings after that one belong to the characters that
 * follow it in Unicode. A spelling stands in braces unless it is one letter or sign. A digit after it repeats it: "a4"
 * serves four characters, and "A3", being a capital, three pairs of a capital and its small letter.
 *
 * The first two rows name the Greek letters, for where one stands alone as a symbol. Most letters are romanized as the
 * library anyascii does it. For a small board, the exporter picks the entries that a model needs (examples.py). */
const char fg_all_spellings[] FG_ROM =
    "Γ{Gamma}{Delta}Θ{Theta}Λ{Lambda}Π{Pi}Σ{Sigma}Φ{Phi}Ψ{Psi}{Ohm}α{alpha}{beta}{gamma}{delta}{epsilon}{zeta}{eta}"
    "θ{theta}{iota}{kappa}{lambda}u{nu}{xi}o{pi}{rho}s{sigma}{tau}y{phi}{chi}{psi}{omega}"
    "\u00a0 {}c{GBP}¥Y©{(c)}a\"\u00ad{}{(R)}°{deg}{+/-}{^2}{^3}'u·*¹{^1}o\"{ 1/4}{ 1/2}{ 3/4}{}AAAA{Ae}A{Ae}CEEEEIIIID"
    "ÑNOOOO{Oe}xOUUU{Ue}Y{Th}{ss}a4{ae}a{ae}ce4i4dno4{oe}/ou3{ue}y{th}yA3C4D2E5G4H2I5{Ij}1J1K1kL5N3{'n}{Ng}1O3{Oe}1R3"
    "ŚS4T3U6W1Y1YZ3sbBB2OC1DDD1zEEEF1GG{hw}IIK1l2WN1OO1{Gh}1P1RS1{Sh}1tT1TU1UVY1Z1{Zh}'2{zh}{dz}Q1{ts}wcx{qc}q{DZ}"
    "ǅ{Dz}1{LJ}{Lj}1{NJ}{Nj}1A1I1O1U5eA2{Ae}1G2K1O2{Zh}1j{DZ}{Dz}1G1{Hw}WN1A1{Ae}1O1A2E2I2O2R2U2S1T1Y1H1Nd{Ou}1Z1A1E1"
    "ȪO4Y1lntj{db}{qp}AC1LTsz'2BUAE1J1Q1R1Y1a3bocd2e2{er}e2{er}ojg4uyh2i3l3{lzh}w2mn3o{oe}ufr6ir2s{sh}ji{sh}t2u2vawy2"
    "ʐz2{zh}2'2xq{pc}b{oe}ghjklq'2{dz}{dzh}{dz}{ts}{tsh}{tc}{fng}{ls}{lz}{ww}'y2ʹ'ʻ'5\u0300{}9{}9{}9{}9{}9{}9\u0340{}6"
    "ͰH1S1'ͶW1ͺis3;JΆA;EIIIOOYOiAVGDEZI{Th}IKLMNXOPRRSTYF{Ch}{Ps}OIYaei2yavgdezi{th}iklmnxoprs2tyf{ch}{ps}oiyoyo&b{th}"
    "ϒYYY{ph}p&Q1{St}1W1Q1S1{Sh}1F1X1H1J1C1{Ti}1krsj{Th}eϷ{Sh}1SS1rSSS"
    "ЀEE{Dj}G{Ye}{Dz}I{Yi}J{Lj}{Nj}CKIU{Dzh}ABVGDE{Zh}ZIYKLMNOPRSTUF{Kh}{Ts}{Ch}{Sh}{Shch}'Y'E{Yu}{Ya}abvgde{zh}ziyklm"
    "нnoprstuf{kh}{ts}{ch}{sh}{shch}'y'e{yu}{ya}e2{dj}g{ye}{dz}i{yi}j{lj}{nj}ckiu{dzh}O1E1{Ie}1E1{Ie}1O1{Io}1{Ks}1"
    "Ѱ{Ps}1F1Y2U1O2{Ot}1Q1Ҋ{Jh}1'2{Rh}1G1{Gh}2J1Z1Q1G1Q2{Ng}2{Ph}1W1S1{Th}1U2H1{Ts}1J1C1H1{Ch}2H{Gi}1Q1{Lh}1{Ng}1{Nh}1"
    "Ӌ{Dzh}1{Mh}1hA2{Ae}1E1A1E1{Dzh}1J1{Dz}1I2O2Y1A1U3{Tsh}1{Gh}1Y1{Xh}1X1H1D1{Dj}1{Zj}1{Dz}1{Lj}1{Nj}1{Sj}1{Tj}1A1L1"
    "Ԕ{Lkh}1{Rkh}1A1Q1W1Q1L1N1{Ph}1'2{Ny}1{Dzh}1{Dch}1L1"
    "ḀA1B3C1D5E5F1G1H5I2K3L4M3N4O4P2R4S5T4U5V2W5X2Y1Z3htwyas3{Ss}dA9A3E8I2O9O3U7Y4{Ll}1V1Y1a8AAAAAAAAe8EEEEEEEEi8IIIII"
    "ἭIII1i7IIIIIIIIo8OOOOOOOOy9YYYYYYYo8OOOOOOOOa2e2i4o2y2o4a8AAAAAAAAi8IIIIIIIIo8OOOOOOOOa8AAAAA'i'3i6EEIII'3i8IIIII"
    "῝'3y4r2y2YYYYR'5o6OOOOO'2"
    "\u2000 9 2{}5-6‘'4\"3•*…{...}\u202f ′'\"‹'2⁄/\u2060{}⁰{^0}⁴{^4}{^5}{^6}{^7}{^8}{^9}{^+}{^-}₀{_0}{_1}{_2}{_3}{_4}"
    "₅{_5}{_6}{_7}{_8}{_9}€{EUR}₴{UAH}₽{RUB}℃{degC}№{No.}™{(TM)}\u2126{Ohm}\u212aKA←{<-}→{->}⇒{=>}∆{Delta}−-√{sqrt}"
    "∞{inf}≈~≠{!=}≤{<=}{>=}⋅*\ufe0f{}\ufeff{}";

enum { SMALL_ETA = 0x3B7, SMALL_MU = 0x3BC, OMEGA = 0x3A9 };
enum { IN_GREEK_WORD = 1, AFTER_GREEK_WORD }; /* for `before`, which is otherwise 0, '^' or '_' */

/* Adds a byte of UTF-8 to the bits of its character that came before it. */
static uint16_t with_byte(uint16_t code, uint8_t byte) {
    if (byte >= 0xC0) return byte & 0x1F;
    return (uint16_t)(code << 6 | (byte & 0x3F));
}

uint16_t fg_code_point(const char *text) {
    uint16_t code = (uint8_t)*text;
    if (code < 0x80) return code;
    if (code < 0xC0 || code >= 0xF0) return 0xFFFD;
    do code = with_byte(code, (uint8_t)*text++);
    while (fg_is_continuation(*text));
    return code < 0x80 ? 0xFFFD : code;
}

/* Copies the first spelling of a character or, for a letter of a Greek word, the last. */
static void look_up(const char *table, uint16_t wanted, bool in_greek_word, char *spelling) {
    uint16_t code = 0;
    for (uint8_t byte; (byte = FG_ROM_BYTE(table++)) != 0;) {
        if (byte >= 0x80) {
            code = with_byte(code, byte);
            continue;
        }
        const char *start = table - (byte != '{');
        uint8_t size = byte != '{', count = 1;
        while (byte == '{' && FG_ROM_BYTE(table++) != '}') size++;
        bool is_repeated = (uint8_t)(FG_ROM_BYTE(table) - '1') < 9;
        bool has_pairs = is_repeated && (uint8_t)(FG_ROM_BYTE(start) - 'A') < 26;
        if (is_repeated) count = (uint8_t)((FG_ROM_BYTE(table++) - '0') << has_pairs);
        uint16_t place = wanted - code;
        code += count;
        if (place >= count) continue;
        for (spelling[size] = 0; size--;) spelling[size] = (char)FG_ROM_BYTE(start + size);
        if (has_pairs && place % 2) *spelling = (char)(*spelling - 'A' + 'a');
        if (!in_greek_word) return;
    }
}

static FG_NOINLINE bool is_greek(uint16_t code) { return (code >= 0x386 && code < 0x3CF) || code >> 8 == 0x1F; }

const char *fg_to_ascii(fg_speller *speller, const char *text, char spelling[FG_ASCII_SIZE]) {
    const char *rest = (uint8_t)*text < 0x80 ? text + 1 : fg_past_letter(text);
    uint16_t code = fg_code_point(text), next = fg_code_point(rest);
    char before = speller->before;
    /* Two Greek letters in a row make a word, but "μΩ" is a unit. In Greek text, "η" is a word by itself. */
    bool begins_word = is_greek(next) && !(code == SMALL_MU && next == OMEGA);
    bool is_article = code == SMALL_ETA && before == AFTER_GREEK_WORD;
    bool in_greek_word = is_greek(code) && (before == IN_GREEK_WORD || begins_word || is_article);
    spelling[0] = code < 0x80 ? *text : '?';
    spelling[1] = 0;
    speller->before = before && before <= AFTER_GREEK_WORD && code < 'A' ? AFTER_GREEK_WORD : 0;
    if (code < 0x80) return rest;
    look_up(speller->spellings, code, in_greek_word, spelling);
    if (in_greek_word || (!*spelling && before == IN_GREEK_WORD)) speller->before = IN_GREEK_WORD;
    if (*spelling == '^' || *spelling == '_') { /* raised or lowered digits share one mark: "10¹²" is "10^12" */
        speller->before = *spelling;
        if (before == *spelling) spelling[0] = spelling[1], spelling[1] = 0;
    }
    return rest;
}
