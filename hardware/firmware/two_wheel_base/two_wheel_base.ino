// A two-wheel base that speaks hridesk's wire protocol, version 1, on an Arduino Uno.
// docs/robots/arduino.md has the wiring, and says how to measure the first two constants.
#include <avr/sleep.h>
#include <avr/wdt.h>

const long FULL_POWER_MM_S = 500;  // a wheel's speed with its PWM pin always high
const long WHEEL_GAP_MM = 160;
const long MAX_MM_S = 300;  // for the base, and for either wheel
const long MAX_DEG_S = 90;
const long MAX_MM_S2 = 600;  // limits speeding up only: slowing and stopping are immediate

const long MAX_LEASE_MS = 1000;
const unsigned long RAMP_MS = 10;
const unsigned long COAST_MS = 40;  // after a lease, the wheels still have their speed for about this long
const unsigned long RELEASE_MS = 50;
const size_t MAX_COMMAND_BYTES = 64;
const size_t MAX_LINE_BYTES = 512;

struct Wheel {
  uint8_t pwmPin, forwardPin, backPin;
  long speed, wanted;
};

// Closed to ground when all is well, so a broken wire stops the robot too.
struct Switch {
  uint8_t pin;
  const char *event;
  bool tripped;
  unsigned long openAt;
};

Wheel wheels[] = {{5, 4, 7, 0, 0}, {6, 8, 9, 0, 0}};  // left, right
Switch switches[] = {{2, "bump", false, 0}, {3, "estop", false, 0}};

bool driving = false;
long coasting[2] = {0, 0};  // each wheel's speed when the last lease ran out
unsigned long leaseEnds = 0, rampedAt = 0;
char line[MAX_LINE_BYTES + 1];
size_t lineLength = 0;
bool overflowed = false;
uint8_t checksum = 0;

void power(int side, long speed) {
  Wheel &wheel = wheels[side];
  wheel.speed = speed;
  analogWrite(wheel.pwmPin, min(255L, labs(speed) * 255 / FULL_POWER_MM_S));
  digitalWrite(wheel.forwardPin, speed > 0);
  digitalWrite(wheel.backPin, speed < 0);
}

void halt() {
  driving = false;
  for (int side = 0; side < 2; side++) {
    wheels[side].wanted = coasting[side] = 0;
    power(side, 0);
  }
}

// A lease ends with its step. If the next step follows at once, it takes up the speed instead of starting from rest.
void expire() {
  long left = wheels[0].speed, right = wheels[1].speed;
  halt();
  coasting[0] = left;
  coasting[1] = right;
}

void ramp() {
  const long step = MAX_MM_S2 * RAMP_MS / 1000;
  for (int side = 0; side < 2; side++) {
    long speed = wheels[side].speed, wanted = wheels[side].wanted;
    long reached = speed * wanted > 0 ? labs(speed) : 0;  // a reversal starts again from rest
    long size = min(labs(wanted), reached + step);
    power(side, wanted < 0 ? -size : size);
  }
}

void put(const char *text) {
  for (; *text; text++) {
    checksum ^= *text;
    Serial.write(*text);
  }
}

void putNumber(unsigned long number) {
  char digits[11];
  put(ultoa(number, digits, 10));
}

void answer(unsigned long sequence, const char *kind, const char *text) {
  checksum = 0;
  putNumber(sequence);
  put(" ");
  put(kind);
  put(" ");
  putNumber(millis());
  if (*text) put(" ");
  put(text);
  Serial.write('*');
  if (checksum < 16) Serial.write('0');
  Serial.print(checksum, HEX);
  Serial.write('\n');
}

// Each reads one word and the space after it, or returns false.
bool readUnsigned(const char **text, unsigned long *number) {
  const char *at = *text;
  for (*number = 0; isdigit(*at); at++) {
    unsigned digit = *at - '0';
    if (*number > (0xFFFFFFFFUL - digit) / 10) return false;
    *number = *number * 10 + digit;
  }
  if (at == *text || (*at && *at != ' ')) return false;
  *text = *at ? at + 1 : at;
  return true;
}

bool readClamped(const char **text, long limit, long *number) {
  bool negative = **text == '-';
  unsigned long size;
  *text += negative;
  if (!readUnsigned(text, &size)) return false;
  *number = (long)min(size, (unsigned long)limit) * (negative ? -1 : 1);
  return true;
}

// Returns why not, or nothing.
const char *drive(const char *arguments) {
  long speed, turn;
  unsigned long until;
  if (!readClamped(&arguments, MAX_MM_S, &speed) || !readClamped(&arguments, MAX_DEG_S, &turn) ||
      !readUnsigned(&arguments, &until) || *arguments)
    return "bad arguments";
  long lease = until - millis();  // unsigned arithmetic carries it across the clock's wrap
  if (lease <= 0) return "lease expired";
  if (lease > MAX_LEASE_MS) return "lease too long";
  if (speed || turn) {
    if (switches[1].tripped) return "the stop button is down";
    if (switches[0].tripped) return "the bumper is pressed";
  }
  long spread = turn * WHEEL_GAP_MM * 314 / 36000;  // a positive turn is anticlockwise
  wheels[0].wanted = constrain(speed - spread, -MAX_MM_S, MAX_MM_S);
  wheels[1].wanted = constrain(speed + spread, -MAX_MM_S, MAX_MM_S);
  if (!driving && millis() - leaseEnds <= COAST_MS)
    for (int side = 0; side < 2; side++) wheels[side].speed = coasting[side];
  leaseEnds = until;
  driving = true;
  return "";
}

// Cuts the line down to its body, if it is sound.
bool unframe() {
  if (overflowed || lineLength < 3 || line[lineLength - 3] != '*') return false;
  uint8_t sum = 0;
  for (size_t i = 0; i < lineLength - 3; i++) {
    if (!line[i]) return false;
    sum ^= line[i];
  }
  const char *hex = "0123456789ABCDEF";
  line[lineLength - 3] = 0;
  return line[lineLength - 2] == hex[sum >> 4] && line[lineLength - 1] == hex[sum & 15];
}

void obey() {
  const char *command = line;
  unsigned long sequence;
  if (!unframe() || !readUnsigned(&command, &sequence)) {
    halt();
    answer(0, "EVENT", "garbled");
    return;
  }
  const char *refusal = "";
  if (!strcmp(command, "HELLO 1")) {
    halt();
    answer(sequence, "OK", "two-wheel-base PING DRIVE STOP");
    return;
  }
  if (lineLength >= MAX_COMMAND_BYTES) refusal = "too long";
  else if (!strcmp(command, "STOP")) halt();
  else if (!strncmp(command, "DRIVE ", 6)) refusal = drive(command + 6);
  else if (strcmp(command, "PING")) refusal = "unknown verb, version or arguments";
  answer(sequence, *refusal ? "ERR" : "OK", refusal);
}

void hear(char letter) {
  if (letter != '\n') {
    if (lineLength < MAX_LINE_BYTES) line[lineLength++] = letter;
    else overflowed = true;
    return;
  }
  if (lineLength && line[lineLength - 1] == '\r') lineLength--;
  if (lineLength) obey();
  lineLength = 0;
  overflowed = false;
}

void watchSwitches(unsigned long now) {
  for (Switch &each : switches) {
    if (digitalRead(each.pin) == HIGH) {
      each.openAt = now;
      if (each.tripped) continue;
      each.tripped = true;
      halt();
      answer(0, "EVENT", each.event);
    } else if (now - each.openAt > RELEASE_MS) {
      each.tripped = false;
    }
  }
}

void setup() {
  for (Wheel &wheel : wheels) {
    pinMode(wheel.pwmPin, OUTPUT);
    pinMode(wheel.forwardPin, OUTPUT);
    pinMode(wheel.backPin, OUTPUT);
  }
  halt();
  for (Switch &each : switches) pinMode(each.pin, INPUT_PULLUP);
  Serial.begin(115200);
  set_sleep_mode(SLEEP_MODE_IDLE);
  wdt_enable(WDTO_60MS);  // a hung loop could not end the lease, so it resets the board instead
}

void loop() {
  wdt_reset();
  unsigned long now = millis();
  watchSwitches(now);
  if (driving && (long)(leaseEnds - now) <= 0) expire();
  if (driving && now - rampedAt >= RAMP_MS) {
    rampedAt = now;
    ramp();
  }
  // One letter a turn, so that a flood of them cannot keep the lease from being checked.
  if (Serial.available()) hear(Serial.read());
  else sleep_mode();  // until the next letter or millisecond
}
