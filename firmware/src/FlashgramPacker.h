// Pack short messages for a radio, with a ready-made model or one that was exported with `--for messages`.
#ifndef FLASHGRAM_PACKER_H
#define FLASHGRAM_PACKER_H

#include "FlashgramConsole.h"
#include "FlashgramModel.h"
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

    // Leaves out the check of two bytes, and lets receive() take packets without one. Set it at both ends, and only
    // if the link detects damage and both have the same model.
    void setBare(bool bare) { check_ = bare ? FG_BARE : FG_CHECKED; }

    // The model's checksum, as the console's /info shows it. It is 0 until begin() succeeds.
    uint32_t modelId() const {
        uint32_t id = 0;
        for (uint8_t back = 1; ready_ && back <= FG_CHECKSUM_BYTES; back++) {
            id = id << 8 | fg_byte(model_.start + model_.size - back);
        }
        return id;
    }

    // Each call below returns the size of what it wrote, or -1, and then result() says why.
    // A `char` output gets a closing zero, which takes a byte of its room. After a failure it is empty.

    // For a link that delivers a packet's exact size. FG_PACKET_ROOM(size) bytes are always room enough.
    int pack(const uint8_t *message, size_t size, uint8_t *packet, size_t room) {
        if (canStart()) result_ = fg_pack(&state_, model_, message, size, packet, &room, check_);
        return written(room);
    }
    int pack(const char *text, uint8_t *packet, size_t room) { return pack(bytesOf(text), strlen(text), packet, room); }

    int unpack(const uint8_t *packet, size_t size, uint8_t *message, size_t room) {
        if (canStart()) result_ = fg_unpack(&state_, model_, packet, size, message, &room, check_);
        return written(room);
    }
    int unpack(const uint8_t *packet, size_t size, char *text, size_t room) {
        return room ? closed(text, unpack(packet, size, bytesOf(text), room - 1)) : noRoom();
    }

    // For a link that pads with zeros, or ends text at one. FG_FORM_ROOM(size) bytes are always room enough.
    int packFramed(const uint8_t *message, size_t size, uint8_t *frame, size_t room) {
        return packAs(FG_FRAMED, message, size, frame, room);
    }
    int packFramed(const char *text, uint8_t *frame, size_t room) {
        return packFramed(bytesOf(text), strlen(text), frame, room);
    }

    // For a link that carries only text. FG_FORM_ROOM(size) + 1 bytes are always room enough.
    int packPrintable(const char *text, char *packed, size_t room) {
        if (!room) return noRoom();
        return closed(packed, packAs(FG_PRINTABLE, bytesOf(text), strlen(text), bytesOf(packed), room - 1));
    }

    // Unpacks what is framed or printable, and copies plain text. It may overwrite `received`.
    int receive(void *received, size_t size, char *text, size_t room) {
        fg_form_of(received, size, &senderLabel_);
        if (!room--) return noRoom();
        if (canStart()) result_ = fg_receive_with(&state_, model_, received, size, text, &room, check_);
        return closed(text, written(room));
    }

    // Whether it begins as a framed or printable packet of any model does. Only receive() finds damage.
    static bool isPacked(const void *received, size_t size) {
        uint8_t label;
        return fg_form_of(received, size, &label) != FG_PLAIN;
    }

    fg_packing result() const { return result_; }

    // The model that packed what receive() last got: FG_EN_SMALL_1 and so on, or FG_NO_LABEL if it is not ready-made.
    uint8_t senderLabel() const { return senderLabel_; }

private:
    static const uint8_t *bytesOf(const char *text) { return reinterpret_cast<const uint8_t *>(text); }
    static uint8_t *bytesOf(char *text) { return reinterpret_cast<uint8_t *>(text); }

    static int closed(char *text, int length) {
        text[length < 0 ? 0 : length] = 0;
        return length;
    }

    bool canStart() {
        endLine();
        if (!ready_) result_ = FG_NO_LETTER_TABLES;
        return ready_;
    }

    int written(size_t size) const { return result_ == FG_DONE ? static_cast<int>(size) : -1; }

    int noRoom() {
        result_ = FG_NO_ROOM;
        return -1;
    }

    int packAs(fg_form form, const uint8_t *message, size_t size, uint8_t *output, size_t room) {
        if (canStart()) result_ = fg_pack_as(form, &state_, model_, message, size, output, &room, check_);
        return written(room);
    }

    fg_image model_;
    fg_check check_ = FG_CHECKED;
    fg_packing result_ = FG_DONE;
    uint8_t senderLabel_ = FG_NO_LABEL;
};

// The common commands, /pack and /unpack.
class FlashgramMessagesConsole : public FlashgramConsoleOf<fg_console, fg_messages_console_start> {};

#endif
