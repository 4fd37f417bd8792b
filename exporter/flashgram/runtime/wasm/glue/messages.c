/* Pack and unpack messages. */
#include "fg_packing.h"
#include "glue.h"

#define LONGEST_MESSAGE UINT16_MAX

static uint8_t output[FG_FORM_ROOM(LONGEST_MESSAGE)];

/* Every reply here but that of is_packed is the output in hex or, if there is none, [fg_packing, the sender's label]. */
static void put_output(fg_packing result, size_t size, uint8_t label) {
    if (result == FG_DONE) {
        put_hex(output, size);
        return;
    }
    begin_list();
    put_number(result);
    put_number(label);
    end_list();
}

static fg_check take_check(void) { return take_number() ? FG_BARE : FG_CHECKED; }

/* message, bare */
REQUEST(pack) {
    fg_state state = opened;
    bytes message = take_bytes();
    size_t size = sizeof output;
    fg_packing result = fg_pack(&state, image, message.start, message.size, output, &size, take_check());
    put_output(result, size, FG_NO_LABEL);
}

/* packet, bare */
REQUEST(unpack) {
    fg_state state = opened;
    bytes packet = take_bytes();
    size_t size = LONGEST_MESSAGE;
    fg_packing result = fg_unpack(&state, image, packet.start, packet.size, output, &size, take_check());
    put_output(result, size, FG_NO_LABEL);
}

static void pack_as(fg_form form) {
    fg_state state = opened;
    bytes message = take_bytes();
    size_t size = sizeof output;
    fg_packing result = fg_pack_as(form, &state, image, message.start, message.size, output, &size, take_check());
    put_output(result, size, FG_NO_LABEL);
}

/* message, bare */
REQUEST(pack_framed) { pack_as(FG_FRAMED); }
REQUEST(pack_printable) { pack_as(FG_PRINTABLE); }

/* either form or plain text, whether a bare packet is taken */
REQUEST(receive) {
    fg_state state = opened;
    bytes received = take_bytes();
    size_t size = LONGEST_MESSAGE;
    uint8_t label;
    fg_form_of(received.start, received.size, &label);
    fg_packing result = fg_receive_with(&state, image, received.start, received.size, output, &size, take_check());
    put_output(result, size, label);
}

/* any bytes -> whether they are framed or printable */
REQUEST(is_packed) {
    bytes received = take_bytes();
    uint8_t label;
    put_number(fg_form_of(received.start, received.size, &label) != FG_PLAIN);
}
