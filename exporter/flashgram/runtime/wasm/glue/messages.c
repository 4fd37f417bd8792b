/* Pack and unpack messages. */
#include "fg_packing.h"
#include "glue.h"

#define LONGEST_MESSAGE UINT16_MAX

static uint8_t output[FG_FORM_ROOM(LONGEST_MESSAGE)];

typedef enum { PACK, PACK_FRAMED, PACK_PRINTABLE, UNPACK, RECEIVE } conversion;

/* input, bare -> the output in hex or, if there is none, [fg_packing, the sender's label] */
static void convert(conversion way) {
    fg_state state = opened;
    bytes input = take_bytes();
    fg_check check = take_number() ? FG_BARE : FG_CHECKED;
    size_t size = way < UNPACK ? sizeof output : LONGEST_MESSAGE;
    uint8_t label;
    fg_form_of(input.start, input.size, &label);
    fg_packing result;
    switch (way) {
    case PACK: result = fg_pack(&state, image, input.start, input.size, output, &size, check); break;
    case UNPACK: result = fg_unpack(&state, image, input.start, input.size, output, &size, check); break;
    case RECEIVE: result = fg_receive_with(&state, image, input.start, input.size, output, &size, check); break;
    default:
        result = fg_pack_as(way == PACK_FRAMED ? FG_FRAMED : FG_PRINTABLE, &state, image, input.start, input.size,
                            output, &size, check);
    }
    if (result == FG_DONE) {
        put_hex(output, size);
        return;
    }
    begin_list();
    put_number(result);
    put_number(label);
    end_list();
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
    put_number(fg_form_of(received.start, received.size, &label) != FG_PLAIN);
}
