/* Pack and unpack messages. Both functions return the size of the result, or -1 if there is none. */
#include "fg_packing.h"
#include "page.h"

PAGE_EXPORT("pack") int32_t page_pack(uint8_t *packet, size_t room, const uint8_t *message, size_t size, bool checked) {
    fg_state state = page_opened;
    fg_packing result = fg_pack(&state, page_image, message, size, packet, &room, checked ? FG_CHECKED : FG_BARE);
    return result == FG_DONE ? (int32_t)room : -1;
}

PAGE_EXPORT("unpack") int32_t page_unpack(uint8_t *message, size_t room, const uint8_t *packet, size_t size, bool checked) {
    fg_state state = page_opened;
    fg_packing result = fg_unpack(&state, page_image, packet, size, message, &room, checked ? FG_CHECKED : FG_BARE);
    return result == FG_DONE ? (int32_t)room : -1;
}
