// flashgram for Arduino sketches. No String, no heap, and what a sketch does not call costs no flash.
#ifndef FLASHGRAM_H
#define FLASHGRAM_H

#include "FlashgramAnswers.h"
#include "FlashgramConsole.h"
#include "FlashgramDisplay.h"
#include "FlashgramEditor.h"
#include "FlashgramKeyboard.h"
#include "FlashgramModel.h"
#include "FlashgramPacker.h"

#endif
