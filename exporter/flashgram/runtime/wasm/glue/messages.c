/* Pack and unpack messages. */
#include "fg_packing.h"
#include "glue.h"

#define LONGEST_MESSAGE UINT16_MAX

static uint8_t output[FG_PACKET_ROOM(LONGEST_MESSAGE)];

static void put_output(fg_packing result, size_t size) {
    if (result == FG_DONE) {
        put_hex(output, size);
    } else {
        begin_list();
        put_number(result);
        end_list();
    }
}

/* message, bare -> the packet in hex, or [the fg_packing that says why there is none] */
REQUEST(pack) {
    fg_state state = opened;
    bytes message = take_bytes();
    size_t size = sizeof output;
    fg_check check = take_number() ? FG_BARE : FG_CHECKED;
    fg_packing result = fg_pack(&state, image, message.start, message.size, output, &size, check);
    put_output(result, size);
}

/* packet, bare -> likewise, the message */
REQUEST(unpack) {
    fg_state state = opened;
    bytes packet = take_bytes();
    size_t size = LONGEST_MESSAGE;
    fg_check check = take_number() ? FG_BARE : FG_CHECKED;
    fg_packing result = fg_unpack(&state, image, packet.start, packet.size, output, &size, check);
    put_output(result, size);
}
