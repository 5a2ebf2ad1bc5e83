"""Words that carry a conversation along, and tell nothing that is worth keeping."""

from memories.extraction.parser.lexicon import word_set

# As written, wherever they stand.
FILLERS = word_set("""
    actually as_a_matter_of_fact as_i_mentioned as_i_said as_you_know at_the_moment basically
    believe_it_or_not brb btw by_the_way for_the_record for_what_it_is_worth fortunately frankly
    fwiw fyi haha hahaha honestly in_fact literally lmao lol luckily obviously of_course omg
    on_a_different_note on_another_note personally sadly seriously speaking_of_which tbh thankfully
    these_days to_be_honest ugh uh um unfortunately
""")
# As written, at the start of a sentence.
OPENERS = word_set("""
    a_quick_reminder ah also and anyway anyways as_a_reminder bad_news bear_in_mind besides big_news
    but change_of_plan change_of_plans correction do_not_forget for_context for_future_reference
    for_reference for_your_information fun_fact good_afternoon good_evening good_morning good_news
    great_news guess_what heads_up hello hello_there hey hey_there hi hi_there hmm however
    i_forgot_to_mention i_have_to_admit i_have_to_say i_just_wanted_to_say i_must_admit i_must_say
    i_should_mention i_should_say i_should_tell_you i_wanted_to_let_you_know i_wanted_to_mention
    i_will_be_honest just_a_heads_up just_a_note just_a_reminder just_fyi just_letting_you_know
    just_so_you_know just_to_be_clear just_to_clarify just_to_confirm just_to_let_you_know
    just_to_say just_wanted_to_say keep_in_mind nah nope not_going_to_lie oh ok okay one_more_thing
    please plus quick_note quick_update small_update so_you_know sorry the_thing_is the_truth_is
    then to_be_clear truth_be_told turns_out wow yeah yep yes you_should_know yup
""")
# The same, but only before a comma, a colon, "that" or a pronoun: "Well water is safe".
PAUSES = word_set("""
    cool great just listen look nice no note now remember reminder right see so sure thank_you
    thanks update well
""")
EMPTY_ADVERBS = word_set("""
    absolutely again all already also anyway both certainly completely currently definitely either
    even finally generally however indeed instead just kinda lately now nowadays please pretty quite
    really right simply so still super then though too totally truly very well yet
""")
# As written. They put their whole sentence in doubt.
CONDITIONS = word_set("""
    as_long_as assuming hypothetically if imagine in_a_perfect_world in_an_ideal_world
    in_another_life in_case in_my_dreams in_theory jk just_kidding let_us_say pretend provided_that
    suppose supposing unless what_if
""")
HEDGES = word_set("""
    according_to allegedly apparently hopefully i_believe i_guess i_heard i_reckon i_suppose i_think
    likely maybe not_sure one_day or_something perhaps possibly presumably probably reportedly rumor
    rumour some_day someday supposedly unlikely whether
""")
DOUBTFUL_MODALS = word_set("could may might ought should would")
# What a speaker does in or about the conversation itself.
TALKING = word_set("""
    admire admit agree apologise apologize appreciate ask assume believe bet cherish claim consider
    doubt dream expect feel figure forget guess hear hope imagine mean mind pray presume promise
    realise realize reckon recommend relate remember say suggest suppose suspect swear tell thank
    think treasure understand wait wish wonder
""")
# Of anyone or anything: how it strikes the speaker, or what is merely said of it.
IMPRESSIONS = word_set("""
    amaze appear believe blow brighten captivate claim deserve encourage feel hope inspire lift
    matter motivate remind resonate rock rumor rumour say seem shine sound suck suppose symbolize
    tell thank think touch wish wonder
""")
# They say little unless a name, a number or a date comes with them.
LIGHT_VERBS = word_set("""
    bring catch check chill come continue do find focus give grab hang help hold keep know let
    listen look need push put reach see send share show stay talk try
""")
MOODS = word_set("""
    able afraid alive alright amazed angry annoyed ashamed available aware back blessed blown bored
    busy calm certain cold confident confused curious delighted determined disappointed done down
    drained eager embarrassed emotional excited exhausted fine focused free frustrated full glad
    grateful happy here home honored honoured hopeful hot hungry hyped impressed inspired joking
    keen kidding late lazy lost lucky mad motivated nervous off ok okay overwhelmed pleased positive
    proud psyched pumped ready relaxed relieved sad satisfied scared serious shocked sick sleepy
    sorry starving stoked stressed stuck sure surprised swamped thankful there thirsty thrilled
    tired touched unsure up upset well worried
""")
OPINIONS = word_set("""
    adorable amazing annoying awesome awful bad beautiful best better boring breathtaking brilliant
    calming challenging clear comforting cool correct cozy crazy crucial cute delicious different
    difficult easy enjoyable essential excellent exciting eye-opening fabulous fair fantastic
    fascinating fulfilling fun funny good gorgeous great handy hard heartbreaking hectic helpful
    horrible huge important impressive incredible informative insane inspiring intense interesting
    invaluable key kind lovely magical meaningful memorable neat nice odd peaceful perfect powerful
    precious pretty priceless real refreshing relaxing rewarding ridiculous right rough satisfying
    scary sick_of silly special strange stressful stunning stupid super supportive sweet terrible
    terrific therapeutic tough tricky true unbelievable unforgettable unique uplifting useful vital
    weird wild wonderful worth worthwhile wrong
""")
# Nouns that stand for something that the sentence does not give.
VAGUE = word_set("""
    adventure advice all answer anybody anyone anything attitude bit blast blessing bunch challenge
    chance chat clue comfort conversation difference difficulty ear effort encouragement energy
    everybody everyone everything example experience explanation fact favor favour feedback feeling
    fun future happiness heart help hope idea impact info information inspiration journey joy
    kindness less life look lot love luck memory message mind mistake moment mood more motivation
    much news nobody none nothing one ones opinion opportunity other peace people perspective photo
    pic picture pleasure point positive positivity power progress question reason reminder reply
    respect response rest sec sense setback shot smile somebody someone something strength stuff
    suggestion support thank thing thought tip ton typo vibe way weather win word world
""")
# As written. They point at something outside the sentence.
POINTERS = word_set("here such that there these this those")
# Moods of a person, but lasting states of a thing.
STATUSES = word_set("available cold done down free full hot late lost off ready stuck up")
# Where a piece of work, an order or a setting stands.
STANDINGS = word_set("""
    allowed approved automated automatic banned blocked broken cancelled closed complete completed
    cracked damaged delayed deprecated disabled down enabled expired failed failing finished fixed
    frozen late mandatory manual off on open optional overdue paid passed passing pending progress
    rejected required resolved scope signed stock unresolved
""")
# To want these, or not to, is a standing preference.
MAILINGS = word_set("""
    alert auto-renewal call contact digest email newsletter notification reminder renew renewal sms
    text
""")
# Adverbs that complete a verb.
MANNERS = word_set("""
    abroad alone daily downtown early freelance full-time monthly nightly overseas part-time remote
    remotely weekly
""")
