/* What is wired to the chip's pins: switches, fixed levels and a logic analyser. For simulator.c.
 *
 * A pin's number is 8 times its port (A is 0) plus its bit.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <simavr/avr_ioport.h>
#include <simavr/sim_avr.h>

enum { PORTS = 12, PINS = 8 * PORTS, GROUND = PINS, SUPPLY, NODES };

static struct {
    avr_ioport_t *ports[PORTS];
    bool closed[NODES][NODES]; /* whether a switch joins two nodes; a node is a pin, GROUND or SUPPLY */
    bool wired[NODES], watched[PINS], high[PINS];
    bool in_use, unsettled;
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
static void settle_pins(avr_t *chip)
{
    wiring.unsettled = false;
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
}

static void on_port_write(avr_irq_t *irq, uint32_t value, void *unused)
{
    wiring.unsettled = wiring.in_use;
}

/* A reset clears the port registers, but libsimavr would not pass on a level that a pin had before it. */
static void reset_pins(avr_t *chip)
{
    for (int i = 0; i < PORTS; i++)
        for (int signal = 0; wiring.ports[i] && signal < IOPORT_IRQ_COUNT; signal++)
            wiring.ports[i]->io.irq[signal].flags |= IRQ_FLAG_INIT;
    settle_pins(chip);
}

static bool wire(int node)
{
    if (node < 0 || node >= NODES || (node < PINS && !wiring.ports[node / 8]))
        return false;
    return wiring.in_use = wiring.unsettled = wiring.wired[node] = true;
}

static bool set_switch(int one, int other, bool closed)
{
    if (!wire(one) || !wire(other))
        return false;
    wiring.closed[one][other] = wiring.closed[other][one] = closed;
    return true;
}

static bool watch_pin(int pin)
{
    return pin < PINS && wire(pin) && (wiring.watched[pin] = true);
}

/* Prints the changes since the last call. */
static void print_changes(FILE *out)
{
    fflush(wiring.changes);
    fwrite(wiring.changes_text, 1, wiring.changes_size, out);
    rewind(wiring.changes);
}

static void find_pins(avr_t *chip)
{
    wiring.changes = open_memstream(&wiring.changes_text, &wiring.changes_size);
    for (avr_io_t *io = chip->io_port; io; io = io->next)
        if (strcmp(io->kind, "port") == 0) {
            avr_ioport_t *port = (avr_ioport_t *)io;
            wiring.ports[port->name - 'A'] = port;
            avr_irq_register_notify(io->irq + IOPORT_IRQ_REG_PORT, on_port_write, NULL);
            avr_irq_register_notify(io->irq + IOPORT_IRQ_DIRECTION_ALL, on_port_write, NULL);
        }
}
