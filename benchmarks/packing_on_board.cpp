// The sketch of packing_on_board.py. It takes a size and a message, and answers with two measured results.

#include <Arduino.h>
#include <FlashgramPacker.h>
#include <notes_model.h>

const uint8_t PAINT = 0xA5;
const uint16_t PAINTED_BYTES = 400;

FlashgramPacker packer;
uint8_t message[250], packet[FG_PACKET_ROOM(sizeof message)];

__attribute__((noinline, noclone)) int pack(uint8_t size) { return packer.pack(message, size, packet, sizeof packet); }
__attribute__((noinline, noclone)) int unpack(uint8_t size) {
    return packer.unpack(packet, size, message, sizeof message);
}

// Sends the call's cycles in 1,024s, the RAM that it took, and its result.
__attribute__((noinline, noclone)) uint8_t measure(int (*convert)(uint8_t), uint8_t size, const uint8_t *result) {
    Serial.flush();
    noInterrupts();
    volatile uint8_t *top = reinterpret_cast<uint8_t *>(SP), *deepest = top - PAINTED_BYTES;
    for (volatile uint8_t *byte = deepest; byte <= top; byte++) *byte = PAINT;
    uint16_t start = TCNT1;
    int resultSize = convert(size);
    uint16_t ticks = TCNT1 - start;
    while (*deepest == PAINT) deepest++;
    interrupts();
    int16_t figures[] = {static_cast<int16_t>(ticks), top + 1 - deepest, sizeof(fg_state), resultSize};
    Serial.write(reinterpret_cast<uint8_t *>(figures), sizeof figures);
    Serial.write(result, max(resultSize, 0));
    return resultSize;
}

uint8_t take() {
    while (!Serial.available()) {}
    return Serial.read();
}

void setup() {
    TCCR1A = 0;
    TCCR1B = _BV(CS12) | _BV(CS10);
    Serial.begin(115200);
    Serial.write(packer.begin(notes_model()));
}

void loop() {
    packer.setBare(take());
    uint8_t size = take();
    for (uint8_t i = 0; i < size; i++) message[i] = take();
    size = measure(pack, size, packet);
    memset(message, 0, sizeof message);
    measure(unpack, size, message);
}
