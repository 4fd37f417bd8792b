// Pack short messages for a radio, with a model that was exported with `--for messages`.
#ifndef FLASHGRAM_PACKER_H
#define FLASHGRAM_PACKER_H

#include "FlashgramConsole.h"
#include "FlashgramModel.h"
#include "fg_messages_console.h"
#include "fg_packing.h"

// It also writes lines and suggests words, as Flashgram does. Packing or unpacking ends a line in progress.
class FlashgramPacker : public Flashgram {
public:
    // False if the model is damaged, or was not exported for messages.
    bool begin(fg_image model) {
        model_ = model;
        uint8_t packet[FG_PACKET_ROOM(0)];
        return ready_ = Flashgram::begin(model) && pack("", packet, sizeof packet) >= 0;
    }

    // Leaves out the check of two bytes. Only for a link whose ends have compared their modelId().
    void setBare(bool bare) { check_ = bare ? FG_BARE : FG_CHECKED; }

    // The model's checksum, as the console's /info shows it. It is 0 until begin() succeeds.
    uint32_t modelId() const {
        uint32_t id = 0;
        for (uint8_t back = 1; ready_ && back <= FG_CHECKSUM_BYTES; back++) {
            fg_cursor byte = fg_go(model_.start + model_.size - back);
            id = id << 8 | fg_take(&byte);
        }
        return id;
    }

    // Each returns the size of what it wrote, or -1, and then result() says why.
    // FG_PACKET_ROOM(size) bytes are always room enough for a packet.
    int pack(const uint8_t *message, size_t size, uint8_t *packet, size_t room) {
        return convert(true, message, size, packet, room);
    }
    int pack(const char *text, uint8_t *packet, size_t room) { return convert(true, text, strlen(text), packet, room); }

    int unpack(const uint8_t *packet, size_t size, uint8_t *message, size_t room) {
        return convert(false, packet, size, message, room);
    }

    // The text gets a closing zero, which takes a byte of its room. After a failure it is empty.
    int unpack(const uint8_t *packet, size_t size, char *text, size_t room) {
        if (!room) return result_ = FG_NO_ROOM, -1;
        int length = convert(false, packet, size, text, room - 1);
        text[length < 0 ? 0 : length] = 0;
        return length;
    }

    fg_packing result() const { return result_; }

private:
    // A call with so many arguments would cost an AVR more stack than its copies cost flash.
    __attribute__((always_inline)) int convert(bool packing, const void *input, size_t size, void *output,
                                               size_t room) {
        endLine();
        result_ = FG_NO_LETTER_TABLES;
        fg_coder coder;
        if (ready_) result_ = fg_convert_with(&coder, packing, &state_, model_, input, size, output, &room, check_);
        return result_ == FG_DONE ? static_cast<int>(room) : -1;
    }

    fg_image model_;
    fg_check check_ = FG_CHECKED;
    fg_packing result_ = FG_DONE;
};

// The common commands, /pack and /unpack.
class FlashgramMessagesConsole : public FlashgramConsoleOf<fg_console, fg_messages_console_start> {};

#endif
