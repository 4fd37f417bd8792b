/* An AVR board in libsimavr, for simavr.py.
 *
 *   simulator realtime|fast MCU HZ FILE.hex...
 *
 * It puts the first UART on a pseudo-terminal and prints its path. The chip runs while that port is open, and opening
 * it resets the chip, as DTR does on a board. A reset jumps to where the last file begins, which may be a bootloader.
 * Standard input takes one command a line, and each gets a line in answer:
 *   reset              the EEPROM stays
 *   run MILLISECONDS   answers when that much of the chip's time has passed
 *   stack              the deepest stack so far
 *   trace CYCLES       runs until the chip sleeps with interrupts off, which must happen within so many cycles, and
 *                      answers with the cycle and the value of each write to I/O register 0x1E, an ATmega's GPIOR0
 * The simulator ends with its standard input.
 */
#define _GNU_SOURCE

#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_hex.h>

enum {
    GPIOR0_ADDRESS = 0x3E,
    FASTEST_BAUD_RATE = 115200,
    BITS_PER_FRAME = 10,
    RECEIVER_DEPTH = 3,     /* two buffered bytes and the shift register; libsimavr alone would queue 64 */
    SLICES_PER_SECOND = 1000,
    RESET_MICROSECONDS = 65000, /* the start-up delay in an Arduino's fuses */
};

static avr_t *avr;
static avr_uart_t *uart;
static FILE *report;
static int port;
static bool has_input;
static int slices_to_run; /* until a `run` is answered */
static uint8_t output[256];
static size_t output_size;

static void fail(const char *what, const char *name) {
    fprintf(stderr, "%s %s\n", what, name);
    exit(1);
}

/* The stack. An interrupt can come at the sketch's deepest point, so the two depths are kept apart and added. */

static struct {
    int sketch, interrupt, interrupt_base;
    uint8_t last_low_byte;
} stack;

static void watch_stack(void) {
    /* A prologue writes the low byte last; between the two writes the pointer is 256 off. */
    if (avr->data[R_SPL] == stack.last_low_byte) return;
    stack.last_low_byte = avr->data[R_SPL];
    int pointer = avr->data[R_SPH] << 8 | avr->data[R_SPL];
    if (avr->interrupts.running_ptr == 0) {
        stack.interrupt_base = 0;
        if (avr->ramend - pointer > stack.sketch) stack.sketch = avr->ramend - pointer;
        return;
    }
    if (stack.interrupt_base == 0) stack.interrupt_base = pointer + avr->address_size;
    if (stack.interrupt_base - pointer > stack.interrupt) stack.interrupt = stack.interrupt_base - pointer;
}

static bool is_running(void) {
    return avr->state == cpu_Running || avr->state == cpu_Sleeping;
}

/* The UART. */

static void keep_frame_time(void) {
    /* libsimavr counts a parity bit that is not there. */
    unsigned divisor = (avr_regbit_get(avr, uart->ubrrh) << 8 | avr_regbit_get(avr, uart->ubrrl)) + 1;
    uart->cycles_per_byte = BITS_PER_FRAME * divisor * (avr_regbit_get(avr, uart->u2x) ? 8 : 16);
}

static void flush_output(void) {
    /* What nobody reads is lost, as on a wire. */
    ssize_t written = output_size ? write(port, output, output_size) : 0;
    (void)written;
    output_size = 0;
}

static void on_transmit(avr_irq_t *irq, uint32_t value, void *unused) {
    keep_frame_time();
    output[output_size++] = (uint8_t)value;
    if (output_size == sizeof output) flush_output();
}

/* Delivers a byte whether or not the chip is ready for it, and returns the cycles until the next. */
static avr_cycle_count_t receive(void) {
    uint8_t byte;
    keep_frame_time();
    has_input = read(port, &byte, 1) == 1;
    if (has_input && ((uart->input.write - uart->input.read) & (uart_fifo_fifo_size - 1)) < RECEIVER_DEPTH)
        avr_raise_irq(uart->io.irq + UART_IRQ_INPUT, byte);
    avr_cycle_count_t fastest = (avr_cycle_count_t)avr->frequency * BITS_PER_FRAME / FASTEST_BAUD_RATE;
    return uart->cycles_per_byte > fastest ? uart->cycles_per_byte : fastest;
}

/* Running the chip. */

static void run(avr_cycle_count_t cycles) {
    static avr_cycle_count_t next_byte;
    for (avr_cycle_count_t end = avr->cycle + cycles; avr->cycle < end && is_running();) {
        if (has_input && avr->cycle >= next_byte) next_byte = avr->cycle + receive();
        avr_run(avr);
        watch_stack();
    }
    flush_output();
    if (avr->state == cpu_Crashed && avr->reset_pc == 0) fail("the firmware crashed on the simulated", avr->mmcu);
    if (avr->state == cpu_Crashed) /* a real chip runs through blank flash into its bootloader */
        avr_reset(avr);
}

static void reset(void) {
    avr_reset(avr);
    avr_regbit_set(avr, avr->reset_flags.extrf);
    usleep(RESET_MICROSECONDS);
}

static void on_mark(avr_t *chip, avr_io_addr_t address, uint8_t value, void *unused) {
    fprintf(report, " %llu %u", (unsigned long long)chip->cycle, value);
}

static void trace(avr_cycle_count_t cycles) {
    avr_register_io_write(avr, GPIOR0_ADDRESS, on_mark, NULL);
    run(cycles);
    if (is_running()) fail("the firmware ran for too long on the simulated", avr->mmcu);
}

/* A file that is linked with this one may define its own, to attach parts to the chip. */
__attribute__((weak)) void obey_other_command(avr_t *chip, const char *line, FILE *answer) {}

static void obey_command(void) {
    char line[64];
    unsigned long long cycles;
    if (!fgets(line, sizeof line, stdin)) exit(0);
    if (strcmp(line, "reset\n") == 0) reset();
    else if (strcmp(line, "stack\n") == 0) fprintf(report, "%d", stack.sketch + stack.interrupt);
    else if (sscanf(line, "trace %llu", &cycles) == 1) trace(cycles);
    else if (sscanf(line, "run %d", &slices_to_run) != 1) obey_other_command(avr, line, report);
    if (slices_to_run <= 0) fputc('\n', report);
}

static void keep_pace(void) {
    static double due;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = clock.tv_sec + clock.tv_nsec / 1e9;
    due += 1.0 / SLICES_PER_SECOND;
    if (due > now) usleep((useconds_t)((due - now) * 1e6));
    else if (due < now - 0.02) /* time lost to other processes is not made up in a rush */
        due = now;
}

static void serve(bool realtime) {
    for (bool was_open = false;;) {
        struct pollfd events[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = port, .events = POLLIN}};
        poll(events, 2, 0);
        bool is_open = !(events[1].revents & POLLHUP);
        has_input = is_open && events[1].revents & POLLIN;
        if (is_open && !was_open) reset();
        was_open = is_open;
        if (events[0].revents) obey_command();
        if (is_open) run(avr->frequency / SLICES_PER_SECOND);
        else tcflush(port, TCIFLUSH);
        if (slices_to_run > 0 && --slices_to_run == 0) fputc('\n', report);
        fflush(report);
        if (realtime || !is_open || !is_running()) keep_pace();
    }
}

/* Set-up. */

static void open_port(void) {
    struct termios settings;
    port = posix_openpt(O_RDWR | O_NOCTTY);
    if (port < 0 || grantpt(port) || unlockpt(port)) fail("cannot open", "a pseudo-terminal");
    /* Once it has been opened and closed, the port reports a hang-up until it is opened again. */
    int far_end = open(ptsname(port), O_RDWR | O_NOCTTY);
    tcgetattr(far_end, &settings);
    cfmakeraw(&settings);
    tcsetattr(far_end, TCSANOW, &settings);
    close(far_end);
    fcntl(port, F_SETFL, O_NONBLOCK);
    fprintf(report, "%s\n", ptsname(port));
}

static void load(const char *path) {
    ihex_chunk_p chunks;
    int count = read_ihex_chunks(path, &chunks);
    if (count <= 0) fail("cannot read", path);
    for (int i = 0; i < count; i++) avr_loadcode(avr, chunks[i].data, chunks[i].size, chunks[i].baseaddr);
    avr->reset_pc = chunks[0].baseaddr;
}

static void sleep_in_no_time(avr_t *chip, avr_cycle_count_t cycles) {}

int main(int argc, char **argv) {
    /* libsimavr prints to standard output. */
    report = fdopen(dup(STDOUT_FILENO), "w");
    if (!freopen("/dev/null", "w", stdout)) fail("cannot open", "/dev/null");

    avr = avr_make_mcu_by_name(argv[2]);
    if (!avr) fail("libsimavr has no", argv[2]);
    avr_init(avr);
    avr->log = LOG_NONE;
    avr->frequency = (uint32_t)atol(argv[3]);
    avr->sleep = sleep_in_no_time;
    for (int i = 4; i < argc; i++) load(argv[i]);

    for (avr_io_t *io = avr->io_port; io; io = io->next)
        if (strcmp(io->kind, "uart") == 0 && (!uart || ((avr_uart_t *)io)->name < uart->name)) uart = (avr_uart_t *)io;
    if (uart) { /* an ATtiny has none, and so can only be traced */
        uart->flags = 0;
        avr_irq_register_notify(uart->io.irq + UART_IRQ_OUTPUT, on_transmit, NULL);
    }

    open_port();
    serve(strcmp(argv[1], "realtime") == 0);
}
