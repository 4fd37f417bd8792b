/* Pack and unpack messages. */
#include "fg_packing.h"
#include "glue.h"

#define LONGEST_MESSAGE UINT16_MAX

/* Failures besides those of fg_packing. The label of the sender's model is added to the second. */
enum { TOO_LONG = 16, LACKING_MODEL = 32 };

static uint8_t output[FG_FORM_ROOM(LONGEST_MESSAGE)];

typedef enum { PACK, PACK_FRAMED, PACK_PRINTABLE, UNPACK, RECEIVE } conversion;

/* input, bare -> the output, or else the failure's number */
static void convert(conversion way) {
    fg_state state = opened;
    bytes input = take_bytes();
    fg_check check = take_number() ? FG_BARE : FG_CHECKED;
    size_t size = way < UNPACK ? sizeof output : LONGEST_MESSAGE;
    uint8_t label, result;
    fg_form_of(input.start, input.size, &label);
    if (way == UNPACK) {
        result = fg_unpack(&state, image, input.start, input.size, output, &size, check);
    } else if (way == RECEIVE) {
        result = fg_receive_with(&state, image, input.start, input.size, output, &size, check);
    } else if (input.size > LONGEST_MESSAGE) {
        result = TOO_LONG;
    } else if (way == PACK) {
        result = fg_pack(&state, image, input.start, input.size, output, &size, check);
    } else {
        fg_form form = way == PACK_FRAMED ? FG_FRAMED : FG_PRINTABLE;
        result = fg_pack_as(form, &state, image, input.start, input.size, output, &size, check);
    }
    if (result == FG_DONE) put("x", output, size);
    else put("u", result == FG_OTHER_MODEL ? LACKING_MODEL + label : result);
}

REQUEST(pack) { convert(PACK); }
REQUEST(pack_framed) { convert(PACK_FRAMED); }
REQUEST(pack_printable) { convert(PACK_PRINTABLE); }
REQUEST(unpack) { convert(UNPACK); }
REQUEST(receive) { convert(RECEIVE); }

/* any bytes -> whether they are framed or printable */
REQUEST(is_packed) {
    bytes received = take_bytes();
    uint8_t label;
    put("u", fg_form_of(received.start, received.size, &label) != FG_PLAIN);
}
