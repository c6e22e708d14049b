"""The English vocabulary that the rules need."""

from petmemory_gui.learning.grammar import words

KIN = words("""
    mother mom mum mommy mummy mama father dad daddy papa parents sister brother sibling twin son daughter
    child kid children baby boy girl toddler wife husband spouse partner girlfriend boyfriend fiancé fiancée
    fiance fiancee grandmother grandma granny nana gran grandfather grandpa granddad grandad grandparents
    grandson granddaughter grandchild grandchildren grandkid aunt auntie uncle cousin niece nephew stepmother
    stepmom stepfather stepdad stepson stepdaughter stepsister stepbrother mother-in-law father-in-law
    sister-in-law brother-in-law best_friend friend roommate flatmate housemate boss manager coworker
    colleague neighbour neighbor therapist
""")
PARTNERS = words("wife husband spouse partner girlfriend boyfriend fiancé fiancée fiance fiancee")
ONLY_ONE = PARTNERS | words("mother mom mum mommy mummy mama father dad daddy papa best_friend boss manager therapist")
# Everyone has some: worth noting only with a name.
ACQUAINTANCES = words("friend best_friend boss manager coworker colleague neighbour neighbor mother mom mum father dad parents")
ANIMALS = words("""
    dog puppy pup doggo cat kitten kitty rabbit bunny hamster guinea_pig gerbil rat ferret chinchilla hedgehog
    bird parrot budgie parakeet cockatiel cockatoo canary fish goldfish betta turtle tortoise snake lizard gecko
    iguana bearded_dragon axolotl frog tarantula horse pony goat chicken retriever labrador lab beagle poodle
    corgi husky terrier bulldog pug dachshund shepherd collie spaniel chihuahua greyhound shiba shiba_inu maltese
    pomeranian schnauzer rottweiler dalmatian doberman pitbull pit_bull labradoodle goldendoodle tabby siamese
    maine_coon ragdoll puppies kitties bunnies
""")
JOBS = words("""
    accountant actor actress actuary administrator adviser advisor agent analyst animator architect artist
    assistant attendant attorney auditor author baker banker barber barista bartender bookkeeper broker builder
    butcher caregiver carer carpenter cashier ceo cfo chef chemist cleaner clerk coach composer consultant
    contractor coordinator copywriter counsellor counselor courier cto curator dentist designer detective dev
    developer dietitian diplomat director doctor driver economist editor educator electrician engineer
    entrepreneur farmer firefighter fisherman florist founder freelancer gardener guard guide hairdresser
    homemaker housewife hygienist illustrator inspector instructor intern interpreter janitor journalist judge
    lawyer lecturer librarian lifeguard manager marketer mathematician mechanic midwife musician nanny nurse
    nutritionist officer operator optician owner paralegal paramedic pastor pediatrician pharmacist photographer
    physician pilot planner plumber postdoc priest principal producer professor programmer realtor recruiter
    reporter researcher sailor salesman salesperson secretary civil_servant soldier solicitor statistician
    student stylist supervisor surgeon surveyor tailor teacher technician trader trainer translator tutor vet
    veterinarian waiter waitress welder worker writer
""")
JOB_ENDINGS = ("ologist", "therapist", "scientist", "physicist", "iatrist", "ptionist", "ometrist", "specialist")
WORKPLACES = words("""
    hospital clinic school university college library bank restaurant cafe café bakery bar pub hotel shop store
    bookstore bookshop supermarket pharmacy factory warehouse lab laboratory museum gallery gym studio agency firm
    company startup start-up nonprofit non-profit charity kindergarten daycare nursery farm salon airport shelter
    centre center government council
""")
FIELDS = words("""
    finance marketing sales tech it hr retail healthcare education construction insurance banking advertising
    publishing hospitality logistics manufacturing accounting law consulting engineering research design
    cybersecurity real_estate customer_service customer_support software media journalism
""")
DIETS = words("""
    vegetarian vegan pescatarian pescetarian flexitarian lactose_intolerant lactose-intolerant gluten_intolerant
    gluten-intolerant gluten-free gluten_free dairy-free dairy_free coeliac celiac teetotal diabetic plant-based
""")
FAVOURITE_SORTS_OF_THE_MOMENT = words("""
    part parts bit one ones thing things moment memory line option idea answer version so_far way piece scene
""")
# Words that point at something in the conversation, so that the phrase means nothing outside it.
POINTING = words("""
    it its it's this that these those them they you your yours u ur ya yourself him her his he she their here
    there what how when where why who which whatever whoever both either neither such same former latter above
    me myself us is are was were am be not i we if would will could should might today tonight tomorrow
    yesterday something anything nothing everything someone anyone everyone one ones other another else
""")
VAGUE = words("""
    idea ideas option options suggestion suggestions answer answers response approach plan version way ways
    stuff thing things lot lots bit kind sort part point sound look vibe vibes energy enthusiasm attitude
    feeling life people everybody much more less most all any some first second third last next better best
    said say admit ask think know bother break interrupt tell hear see being doing having getting trouble
    problem problems question questions time work enough well good food anymore so too very really now
    dinner lunch breakfast out late early often alone fast help
""")
# "The" usually points back at something, but not before these.
GENERAL_WITH_THE = words("""
    beach sea ocean mountains outdoors countryside rain snow sun cold heat dark woods forest gym theatre theater
    cinema opera ballet piano guitar violin drums winter summer spring autumn fall dentist stars night
""")
NOT_A_NAME = words("""
    a an the not no so very just also still really back later tomorrow today tonight now soon when whenever if at
    on in by after before out up anytime sometime maybe please crazy old old-fashioned stupid silly lazy naive
    paranoid weird picky biased cynical curious sorry fine good ok okay great glad happy sad tired here home done
    new sure ready bored busy sick hungry confused lost stuck kidding going trying looking what whatever that
    this it anything something names again asap first instead hard long spelled spelt pronounced wrong missing
    important irrelevant unusual common rare weird different too pretty kind actually and or but is was i my
    me you your he she they we with from for to of as like said says has had does did will would can monday
    tuesday wednesday thursday friday saturday sunday american british english korean chinese japanese french
    german italian spanish indian canadian australian irish scottish mexican brazilian russian dutch polish
    swedish asian european african black white christian catholic muslim jewish hindu buddhist vegan vegetarian
    batman bus car train bike taxi foot instinct feel cute adorable funny secret private none
""")
NOT_A_PLACE = words("""
    python java javascript typescript rust go react vue angular linux windows mac macos ubuntu android ios
    iphone chrome firefox safari gmail outlook notion slack discord github gitlab aws azure postgres postgresql
    mysql vim neovim emacs vscode excel figma spotify netflix chatgpt claude docker kubernetes chapter step
    section page level plan part hr marketing sales fear denial hope hell peace pain poverty chaos misery harmony
    bed town silence shame luxury comfort sweatpants pajamas pyjamas hoodies jeans leggings constant reality
    darkness terror squalor isolation regret dread debt front back someone
""")
NUMBERS = words("a an one two three four five six seven eight nine ten twin 1 2 3 4 5 6 7 8 9")
MONTHS = words("""
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
""")
