/* What is wired to the chip's pins: switches, fixed levels and a logic analyser. It adds commands to simulator.c:
 *   switch NODE NODE CLOSED       a node is a pin, GROUND or SUPPLY
 *   press NODE NODE MILLISECONDS  closes a switch, which opens again after so much of the chip's time
 *   watch PIN
 *   changes                       CYCLE PIN LEVEL for each change of a watched pin since the last such command
 *   eeprom                        its bytes in hex
 *
 * A pin's number is 8 times its port (A is 0) plus its bit.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <simavr/avr_eeprom.h>
#include <simavr/avr_ioport.h>
#include <simavr/sim_avr.h>

enum { PORTS = 12, PINS = 8 * PORTS, GROUND = PINS, SUPPLY, NODES };

static struct {
    avr_ioport_t *ports[PORTS];
    bool closed[NODES][NODES]; /* whether a switch joins two nodes */
    bool wired[NODES], watched[PINS], high[PINS];
    int pressed[2];
    FILE *changes; /* " CYCLE PIN LEVEL" for each change of a watched pin */
    char *changes_text;
    size_t changes_size;
} wiring;

static bool pin_bit(int pin, avr_io_addr_t address)
{
    return wiring.ports[pin / 8]->io.avr->data[address] >> pin % 8 & 1;
}

typedef enum { FLOATING, PULLED_UP, DRIVEN_HIGH, DRIVEN_LOW } drive_t; /* weakest first */

/* The strongest drive on a node and on all that closed switches join to it. */
static drive_t strongest_drive(int node, bool seen[NODES])
{
    if (node >= PINS)
        return node == GROUND ? DRIVEN_LOW : DRIVEN_HIGH;
    const avr_ioport_t *port = wiring.ports[node / 8];
    bool is_output = pin_bit(node, port->r_ddr), is_set = pin_bit(node, port->r_port);
    drive_t drive = is_output ? (is_set ? DRIVEN_HIGH : DRIVEN_LOW) : (is_set ? PULLED_UP : FLOATING);
    seen[node] = true;
    for (int other = 0; other < NODES; other++)
        if (wiring.closed[node][other] && !seen[other]) {
            drive_t others = strongest_drive(other, seen);
            drive = others > drive ? others : drive;
        }
    return drive;
}

/* Gives each wired pin its level. A floating pin reads low, so that a forgotten pull-up shows. */
static avr_cycle_count_t settle_pins(avr_t *chip, avr_cycle_count_t when, void *unused)
{
    for (int pin = 0; pin < PINS; pin++) {
        if (!wiring.wired[pin])
            continue;
        bool seen[NODES] = {false};
        drive_t drive = strongest_drive(pin, seen);
        bool high = drive == PULLED_UP || drive == DRIVEN_HIGH;
        avr_ioport_t *port = wiring.ports[pin / 8];
        uint8_t mask = 1 << pin % 8;
        /* Held from outside, or libsimavr would apply the pull-up over it. */
        port->external.pull_mask |= mask;
        port->external.pull_value = (port->external.pull_value & ~mask) | (high ? mask : 0);
        avr_raise_irq(port->io.irq + pin % 8, high);
        if (wiring.watched[pin] && high != wiring.high[pin])
            fprintf(wiring.changes, " %llu %d %d", (unsigned long long)chip->cycle, pin, high);
        wiring.high[pin] = high;
    }
    return 0;
}

/* The pins settle once the instruction that writes to a port is over. */
static void on_port_write(avr_irq_t *irq, uint32_t value, void *chip)
{
    avr_cycle_timer_register(chip, 1, settle_pins, NULL);
}

/* A reset clears the port registers, but libsimavr would not pass on a level that a pin had before it. */
static void on_reset(avr_io_t *io)
{
    for (int i = 0; i < PORTS; i++)
        for (int signal = 0; wiring.ports[i] && signal < IOPORT_IRQ_COUNT; signal++)
            wiring.ports[i]->io.irq[signal].flags |= IRQ_FLAG_INIT;
    avr_cycle_timer_register(io->avr, 1, settle_pins, NULL);
}

static void wire(avr_t *chip, int node)
{
    if (node < PINS && !wiring.ports[node / 8]) {
        fprintf(stderr, "there is no such pin on the %s\n", chip->mmcu);
        exit(1);
    }
    wiring.wired[node] = true;
    avr_cycle_timer_register(chip, 1, settle_pins, NULL);
}

static void set_switch(avr_t *chip, int one, int other, bool closed)
{
    wire(chip, one);
    wire(chip, other);
    wiring.closed[one][other] = wiring.closed[other][one] = closed;
}

static avr_cycle_count_t let_go(avr_t *chip, avr_cycle_count_t when, void *unused)
{
    set_switch(chip, wiring.pressed[0], wiring.pressed[1], false);
    return 0;
}

static void print_changes(FILE *out)
{
    fflush(wiring.changes);
    fwrite(wiring.changes_text, 1, wiring.changes_size, out);
    rewind(wiring.changes);
}

static void print_eeprom(avr_t *chip, FILE *out)
{
    avr_eeprom_desc_t eeprom = {.size = chip->e2end + 1};
    avr_ioctl(chip, AVR_IOCTL_EEPROM_GET, &eeprom);
    for (uint32_t i = 0; i < eeprom.size; i++)
        fprintf(out, "%02x", eeprom.ee[i]);
}

static void find_pins(avr_t *chip)
{
    static avr_io_t reset_listener = {.kind = "wiring", .reset = on_reset};
    avr_register_io(chip, &reset_listener);
    wiring.changes = open_memstream(&wiring.changes_text, &wiring.changes_size);
    for (avr_io_t *io = chip->io_port; io; io = io->next)
        if (strcmp(io->kind, "port") == 0) {
            avr_ioport_t *port = (avr_ioport_t *)io;
            wiring.ports[port->name - 'A'] = port;
            avr_irq_register_notify(io->irq + IOPORT_IRQ_REG_PORT, on_port_write, chip);
            avr_irq_register_notify(io->irq + IOPORT_IRQ_DIRECTION_ALL, on_port_write, chip);
        }
}

void obey_other_command(avr_t *chip, const char *line, FILE *answer)
{
    int one, other, number;
    if (!wiring.changes)
        find_pins(chip);
    if (sscanf(line, "switch %d %d %d", &one, &other, &number) == 3)
        set_switch(chip, one, other, number);
    if (sscanf(line, "press %d %d %d", &wiring.pressed[0], &wiring.pressed[1], &number) == 3) {
        set_switch(chip, wiring.pressed[0], wiring.pressed[1], true);
        avr_cycle_timer_register_usec(chip, 1000 * number, let_go, NULL);
    }
    if (sscanf(line, "watch %d", &one) == 1) {
        wire(chip, one);
        wiring.watched[one] = true;
    }
    if (strcmp(line, "changes\n") == 0)
        print_changes(answer);
    if (strcmp(line, "eeprom\n") == 0)
        print_eeprom(chip, answer);
}
