"""Words that say how a speaker takes to something. All are as written."""

from memories.extraction.parser.lexicon import word_set

# Said of the thing.
PRAISE = word_set("""
    amazing awesome best blast bliss breeze brilliant calming delicious delight delightful divine
    energising energizing enjoyable excellent exciting exhilarating fab fabulous fantastic
    fascinating fulfilling fun godsend good_idea great great_idea gripping heaven heavenly highlight
    incredible interesting invaluable joy lifesaver love_of_my_life lovely marvellous outstanding
    passion peaceful perfect phenomenal pleasant pleasure relaxing rewarding satisfying smooth
    soothing splendid stellar superb tasty terrific therapeutic thrilling top-notch valuable
    wonderful worthwhile yummy
""")
SCORN = word_set("""
    abysmal agony annoying appalling atrocious awful bad_idea bore boring burden chore clunky crap
    depressing disappointing disappointment disaster disgusting distraction drag draining dreadful
    dull exhausting extortionate foul frustrating garbage gross hassle hell hideous horrendous
    horrible horrid infuriating insufferable intolerable irritating joke lame lousy mess miserable
    mistake nasty nightmare nuisance outrageous overrated overwhelming pain painful pathetic
    pointless repulsive revolting ridiculous rip-off ripoff rubbish scam silly stressful stupid
    tedious terrible terrifying tiresome torture trash ugly unacceptable unbearable unfair
    unpleasant unusable useless vile waste waste_of_money waste_of_time worst worthless
""")
# Said of the person, before "with", "about" or the like.
CONTENT = word_set("""
    comfortable content delighted eager enthusiastic excited fascinated happy impressed optimistic
    pleased satisfied thrilled
""")
DISCONTENT = word_set("""
    angry annoyed anxious bored disappointed disgusted displeased dissatisfied frustrated furious
    irritated miserable nervous pessimistic sceptical skeptical uncomfortable underwhelmed uneasy
    unenthusiastic unhappy unimpressed unsatisfied upset wary
""")
DEGREES = word_set("""
    a absolute absolutely an complete completely deeply extremely honestly incredibly just much
    pretty quite rather real really simply so such super the total totally truly utter utterly very
""")
