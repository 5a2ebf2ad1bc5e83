"""Classes of verbs, and the relations that predicates express."""

from memories.extraction.contract import RelationType
from memories.extraction.parser.lexicon import word_map, word_set

# A verb, or an adjective or noun after "be", with its preposition if it takes one.
RELATIONS = word_map(
    {
        RelationType.WORKS_AT: """
            employ_at employee_of intern_at internship_at job_at job_with position_at role_at
            start_at teach_at volunteer_at work_at work_for
        """,
        RelationType.LOCATED_IN: """
            base_at base_in base_out be_at be_from be_in be_near bear_in capital_of come_from
            emigrate_to grow_in headquarter_in hold_at hold_in host_in host_on keep_in lie_in
            live_at live_in live_near live_on locate_at locate_in locate_on move_to park_at park_in
            park_on raise_in relocate_to reside_in settle_in situate_in stay_at stay_in store_in
            work_in
        """,
        RelationType.PART_OF: """
            belong_to branch_of component_of division_of include_in member_of module_of part_of
            play_for section_of sing_in subsidiary_of unit_of
        """,
        RelationType.IS_A: "kind_of type_of sort_of form_of work_as become train_as",
        RelationType.CAUSES: """
            cause cause_of contribute_to induce lead_to produce provoke result_in trigger worsen
        """,
        RelationType.BEFORE: "precede",
        RelationType.HAS_ATTRIBUTE: "cost diagnose_with suffer_from weigh",
        RelationType.IMPLIES: "imply mean entail indicate require signal",
        RelationType.CONTRADICTS: """
            clash_with conflict_with contradict disagree_with disprove go_against incompatible_with
            inconsistent_with refute violate
        """,
        RelationType.OWNS: "own have buy purchase acquire adopt possess inherit get owner_of",
        RelationType.USES: """
            build_on build_with code_in depend_on deploy_on deploy_to deploy_with drive install
            integrate_with migrate_to pay_with program_in rely_on ride run_on subscribe_to switch_to
            upgrade_to use wear write_in
        """,
        RelationType.CREATED: """
            author author_of bake build cofound compose create creator_of design develop draw
            establish found founder_of invent knit launch make paint publish record write
        """,
        RelationType.KNOWS: """
            befriend date engage_to engaged_to friend_of friend_with know live_with married_to marry
            marry_to meet meet_with mentor report_to work_with
        """,
        RelationType.PREFERS: """
            adore be_into choose crazy_about enjoy fan_of favor favour fond_of interested_in keen_on
            like love obsess_with obsessed_with passionate_about prefer
        """,
        RelationType.RESPONSIBLE_FOR: """
            accountable_for call_for care_of charge_of coordinate handle head head_of lead lead_for
            lead_of lead_on look_after maintain manage manager_of organise organize oversee
            responsible_for supervise take_over
        """,
        RelationType.TAKES_PART_IN: """
            attend compete_in enrol_in enroll_in join learn participate_in play practice practise
            present_at register_for sign_for speak_at study study_at train_for work_on
        """,
    }
)
# The same, for predicates whose object is the relation's subject: "The kit includes a cable".
CONVERSES = word_map(
    {
        RelationType.PART_OF: "include contain comprise consist_of",
        RelationType.CAUSES: "result_from stem_from",
        RelationType.WORKS_AT: "employ hire",
        RelationType.BEFORE: "follow",
    }
)
LIKING = word_set("adore enjoy favor favour like love prefer")
DISLIKING = word_set("avoid despise detest dislike hate loathe")
ATTITUDES = LIKING | DISLIKING
ACQUIRING = word_set("adopt buy drive get have own purchase rent rescue")
NAMING = word_set("call name nickname")
# The action that follows is intended.
PLANNING = word_set("aim arrange decide intend mean plan prepare schedule set want")
# What "want to" must go on with to be a goal, where otherwise it is a wish or a request.
STRIVING = word_set("""
    achieve become build buy complete finish graduate improve launch learn lose master open pass
    pursue qualify quit reach retire run save start study switch write
""")
# These go on being so, whatever date is mentioned.
STATES = word_set("""
    belong cost hate know like live love need own prefer speak use weigh work
""")
# The subjects do it together, so it cannot be said of each.
COLLECTIVE = word_set("""
    agree argue clash conflict contradict date divorce found marry meet merge overlap own share
    split
""")
# Their clause is asserted too. After any other verb it is only reported.
FACTIVE = word_set("""
    agree confirm decide discover find forget learn mention note notice realise realize remember
""")
# With "we", these speak for a team.
TEAMWORK = word_set("""
    build charge deploy develop employ hire host integrate launch maintain migrate offer operate
    release require ship store support test track upgrade use
""")
# Plain forms that open a statement with no "I", and hardly ever a command.
SELF_DESCRIBING = word_set("dislike hate live love own prefer work")
# Common enough to be trusted as a verb where the tagger has taken it for a noun.
COMMON = (ATTITUDES | ACQUIRING | TEAMWORK | STATES) | word_set("""
    arrive attend bake be begin block break call cancel cause change close coach code come commute
    conflict contain contradict cook cover crash create cycle depart depend design do drink eat end
    expire fail finish flicker fly follow go grow handle happen help imply include increase join
    keep land last lead learn leave load look make manage mean meet move open paint pay plan play
    practice practise precede process read reduce renew report return review ride run sell send
    serve sing sleep smoke start stay stop study supply swim sync take teach time train travel
    trigger turn visit volunteer wake walk want watch wear write
""")
# Past tenses that differ from their participles.
PAST_OF_PARTICIPLE = {"drawn": "drew", "driven": "drove", "run": "ran", "written": "wrote"}
# What follows "in", "at", "to" or "from" after these is likely to be a name.
PLACING = word_set("base bear fly go grow live move relocate start study travel work")
# Said in the progressive, these go on for weeks. Others tell only what the speaker is doing now.
UNDERTAKINGS = word_set("""
    build coach date design develop expect fly lead learn live manage marry move negotiate organise
    organize plan prepare read recover relocate renovate rent research run save start study take
    teach train travel use visit volunteer work write
""")
# As written. Participles that tell how someone stands, and not what they did.
CIRCUMSTANCES = word_set("based born employed engaged interested located married raised retired")
# The past looks like the present, and is what "I" mostly goes with.
UNCHANGED_PASTS = word_set("cut hit hurt quit reset set split")
