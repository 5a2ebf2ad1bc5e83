"""Classes of verbs, and the relations that predicates express."""

from memories.extraction.contract import RelationType
from memories.extraction.parser.lexicon import word_map, word_set

# A verb, or an adjective or noun after "be", with its preposition if it takes one.
RELATIONS = word_map(
    {
        RelationType.WORKS_AT: """
            work_at work_for employ_at intern_at teach_at job_at job_with position_at role_at
            internship_at employee_of volunteer_at start_at
        """,
        RelationType.LOCATED_IN: """
            live_in live_at live_on live_near reside_in base_in base_at base_out locate_in locate_at
            locate_on headquarter_in situate_in move_to relocate_to settle_in stay_in stay_at be_in
            be_at be_near be_from come_from bear_in grow_in raise_in host_in host_on store_in keep_in
            hold_in hold_at park_in park_on park_at lie_in capital_of emigrate_to work_in
        """,
        RelationType.PART_OF: """
            part_of member_of belong_to component_of subsidiary_of division_of branch_of unit_of
            module_of section_of include_in play_for sing_in
        """,
        RelationType.IS_A: "kind_of type_of sort_of form_of work_as become train_as",
        RelationType.CAUSES: """
            cause trigger lead_to result_in produce induce provoke worsen contribute_to cause_of
        """,
        RelationType.BEFORE: "precede",
        RelationType.HAS_ATTRIBUTE: "cost diagnose_with suffer_from weigh",
        RelationType.IMPLIES: "imply mean entail indicate require signal",
        RelationType.CONTRADICTS: """
            contradict conflict_with clash_with violate incompatible_with inconsistent_with refute
            disprove disagree_with go_against
        """,
        RelationType.OWNS: "own have buy purchase acquire adopt possess inherit get owner_of",
        RelationType.USES: """
            use drive ride wear run_on rely_on depend_on switch_to migrate_to upgrade_to build_on
            build_with write_in code_in program_in install subscribe_to pay_with deploy_to deploy_on
            deploy_with integrate_with
        """,
        RelationType.CREATED: """
            create make build write found cofound design develop invent compose paint author
            establish publish launch bake knit draw record author_of creator_of founder_of
        """,
        RelationType.KNOWS: """
            know meet marry date befriend marry_to married_to engage_to engaged_to friend_with
            friend_of live_with work_with report_to meet_with mentor
        """,
        RelationType.PREFERS: """
            choose prefer like love enjoy adore favour favor fan_of fond_of keen_on interested_in be_into
            passionate_about obsess_with obsessed_with crazy_about
        """,
        RelationType.RESPONSIBLE_FOR: """
            responsible_for accountable_for manage lead head oversee maintain handle supervise
            coordinate organise organize take_over look_after charge_of care_of head_of lead_for lead_of
            lead_on manager_of call_for
        """,
        RelationType.TAKES_PART_IN: """
            attend join play practise practice study learn participate_in compete_in enrol_in
            enroll_in train_for sign_for register_for work_on study_at speak_at present_at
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
    agree argue clash conflict contradict date divorce found marry meet merge overlap own share split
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
COMMON = (LIKING | DISLIKING | ACQUIRING | TEAMWORK | STATES) | word_set("""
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
    build coach date design develop expect fly learn live manage marry move organise organize plan
    prepare read recover relocate renovate rent research run save start study take teach train
    travel use visit volunteer work write
""")
# As written. Participles that tell how someone stands, and not what they did.
CIRCUMSTANCES = word_set("based born employed engaged interested located married raised retired")
# The past looks like the present, and is what "I" mostly goes with.
UNCHANGED_PASTS = word_set("cut hit hurt quit reset set split")
