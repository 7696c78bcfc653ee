// An Uno in simavr, paced to the wall clock: avr_board FIRMWARE.elf UART_FD
// Prints "motors MILLISECONDS LEFT RIGHT" whenever the motors' drive changes, each a duty from -255 to 255.
// Obeys letters on its input: B and E open the bumper and stop button, b and e close them, r resets the chip.
#include <fcntl.h>
#include <simavr/avr_extint.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { HZ = 16000000, PORTB = 0x25, PORTD = 0x2B, TCCR0A = 0x44, OCR0A = 0x47, OCR0B = 0x48 };

static avr_t *avr;
static int uart, room = 1, sent;
static uint8_t outgoing[256];

static void on_output(avr_irq_t *irq, uint32_t letter, void *unused) {
  outgoing[sent++] = letter;
  if (letter == '\n' || sent == sizeof outgoing) {
    if (write(uart, outgoing, sent) < 0) perror("uart");
    sent = 0;
  }
}
static void on_room(avr_irq_t *irq, uint32_t value, void *has_room) { room = has_room != NULL; }
static void no_sleep(avr_t *chip, avr_cycle_count_t cycles) {}
static avr_irq_t *uart_irq(int which) { return avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), which); }
static int bit(int address, int number) { return avr->data[address] >> number & 1; }

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

static void set_switches(int open) {
  avr_ioport_external_t outside = {.name = 'D', .mask = 0x0C, .value = open};
  avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('D'), &outside);
  for (int pin = 2; pin <= 3; pin++) {
    avr_irq_t *irq = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('D'), pin);
    avr_raise_irq(irq, open >> pin & 1);
  }
}

// Otherwise simavr polls their pins on every cycle while they are low, and cannot keep up with the clock.
static void spare_the_switches(void) {
  for (int interrupt = 0; interrupt < 2; interrupt++) avr_extint_set_strict_lvl_trig(avr, interrupt, 0);
}

// A PWM pin follows the timer while its compare output is on, and the port otherwise.
static int drive(int compare_bit, int compare, int pin, int forward, int back) {
  int duty = bit(TCCR0A, compare_bit) ? avr->data[compare] : 255 * bit(PORTD, pin);
  return back && !forward ? -duty : duty;
}

int main(int count, char **arguments) {
  elf_firmware_t firmware = {0};
  if (count != 3 || elf_read_firmware(arguments[1], &firmware)) return 2;
  uart = atoi(arguments[2]);
  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  firmware.frequency = HZ;
  avr_load_firmware(avr, &firmware);
  avr->sleep = no_sleep;
  spare_the_switches();
  uint32_t flags = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  avr_irq_register_notify(uart_irq(UART_IRQ_OUTPUT), on_output, NULL);
  avr_irq_register_notify(uart_irq(UART_IRQ_OUT_XON), on_room, &room);
  avr_irq_register_notify(uart_irq(UART_IRQ_OUT_XOFF), on_room, NULL);
  fcntl(uart, F_SETFL, O_NONBLOCK);
  fcntl(0, F_SETFL, O_NONBLOCK);
  int open = 0, left = 0, right = 0;
  double began = seconds();
  for (long ms = 1;; ms++) {
    set_switches(open);
    for (avr_cycle_count_t end = (avr_cycle_count_t)ms * (HZ / 1000); avr->cycle < end;)
      if (avr_run(avr) >= cpu_Done) return 1;
    uint8_t letter;
    while (room && read(uart, &letter, 1) == 1) avr_raise_irq(uart_irq(UART_IRQ_INPUT), letter);
    ssize_t orders = read(0, &letter, 1);
    if (orders == 0) return 0;
    if (orders == 1 && letter == 'r') {
      avr_reset(avr);
      spare_the_switches();
    } else if (orders == 1) {
      int pin = letter == 'b' || letter == 'B' ? 4 : 8;
      open = letter < 'a' ? open | pin : open & ~pin;
    }
    int new_left = drive(5, OCR0B, 5, bit(PORTD, 4), bit(PORTD, 7));
    int new_right = drive(7, OCR0A, 6, bit(PORTB, 0), bit(PORTB, 1));
    if (new_left != left || new_right != right) {
      printf("motors %ld %d %d\n", ms, left = new_left, right = new_right);
      fflush(stdout);
    }
    double ahead = began + ms / 1e3 - seconds();
    if (ahead > 0) usleep(ahead * 1e6);
  }
}
