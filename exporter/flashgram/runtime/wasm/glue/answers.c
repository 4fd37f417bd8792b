/* Questions and cards, from one stream of random numbers. */
#include "fg_answers.h"
#include "glue.h"

static fg_state state;
static fg_answer chosen;

static void put_passage(fg_passage passage) {
    char text[UINT8_MAX * FG_WORD_SIZE] = "", *end = text;
    while (fg_next_in_passage(&opened, &passage, end) == FG_OK) {
        while (*end) end++;
    }
    put("s", text);
}

/* seed. It shuffles the cards, and comes before `next_answer`. */
REQUEST(begin_answers) {
    state = opened;
    chosen = (fg_answer){0};
    fg_seed(&state, take_number());
}

/* question, or nothing for a card -> [topic, what parts it from the sentence, sentence], or null if it knows nothing */
REQUEST(next_answer) {
    const char *question = take_text();
    if (!(*question ? fg_ask(&state, &chosen, question) : fg_draw_card(&state, &chosen))) return;
    char word[FG_WORD_SIZE] = "";
    put("[");
    put_passage(chosen.topic);
    while (chosen.topic.end) fg_next_in_answer(&state, &chosen, word);
    put("s", word);
    put_passage(chosen.sentence);
    put("]");
}

/* text, count -> the names of topics */
REQUEST(suggest_topics) {
    fg_passage names[UINT8_MAX];
    const char *text = take_text();
    uint8_t found = fg_suggest_topics(&opened, text, names, take_number());
    put("[");
    for (uint8_t i = 0; i < found; i++) put_passage(names[i]);
    put("]");
}
