"""Foods and drinks: what is a kind of what, and what goes into which dish."""

from memories.extraction.parser.lexicon import word_set

KINDS = {
    "meat": """
        red_meat poultry sausage meatball kebab jerky mince barbecue bbq hot_dog shawarma gyro doner
        offal liver charcuterie cold_cuts pate pâté haggis kofta schnitzel goulash sunday_roast
        roast_dinner full_english fry-up bone_broth gelatin gelatine
    """,
    "red_meat": "beef pork lamb mutton veal venison goat bison shepherds_pie moussaka",
    "beef": """
        steak burger hamburger cheeseburger brisket ribeye rib-eye sirloin bolognese meatloaf
        pastrami t-bone filet_mignon wagyu oxtail big_mac whopper cheesesteak cottage_pie carne
        stroganoff bulgogi steakhouse
    """,
    "pork": """
        bacon ham salami pepperoni chorizo prosciutto pancetta ribs bratwurst carbonara blt gammon
        lard carnitas tonkotsu tonkatsu guanciale mortadella black_pudding crackling jamon porchetta
    """,
    "poultry": "chicken turkey duck goose quail pheasant buffalo_wings foie_gras coq kfc drumstick",
    "seafood": "fish shellfish squid calamari octopus ceviche caviar bouillabaisse",
    "fish": """
        salmon tuna cod trout sardine anchovy mackerel haddock halibut herring sushi sashimi tilapia
        sea_bass seabass swordfish eel kipper lox snapper catfish monkfish plaice hake pollock bream
        nigiri fishcake
    """,
    "shellfish": """
        prawn shrimp crab lobster oyster mussel clam scallop crayfish crawfish scampi langoustine
        cockle moules gambas
    """,
    "nut": "peanut tree_nut",
    "peanut": "groundnut",
    "tree_nut": "almond cashew walnut hazelnut pecan pistachio macadamia chestnut",
    "dairy": """
        milk cheese butter cream yoghurt yogurt ice_cream gelato milkshake custard whey ghee kefir
        buttermilk lassi sundae creme crème skyr
    """,
    "cheese": """
        cheddar brie mozzarella parmesan feta gouda camembert halloumi ricotta paneer stilton
        gorgonzola gruyere manchego mascarpone burrata pecorino roquefort emmental queso
    """,
    "egg": "omelette omelet frittata shakshuka",
    "bread": """
        sourdough baguette bagel toast ciabatta focaccia brioche naan pita pitta flatbread bun
        chapati roti challah crumpet
    """,
    "pasta": """
        spaghetti lasagne lasagna ravioli macaroni penne carbonara tagliatelle linguine fettuccine
        tortellini rigatoni fusilli orzo gnocchi
    """,
    "alcohol": "beer wine cocktail spirits cider liqueur nightcap soju booze",
    "beer": "lager ale ipa stout pint guinness pilsner heineken budweiser",
    "wine": """
        champagne prosecco merlot chardonnay rioja pinot sauvignon malbec riesling cabernet shiraz
        rosé chianti bordeaux cava sherry sangria zinfandel vermouth
    """,
    "spirits": """
        whisky whiskey vodka gin rum tequila bourbon brandy scotch cognac mezcal single_malt
        schnapps grappa
    """,
    "cocktail": "margarita martini mojito negroni spritz daiquiri mimosa caipirinha bloody_mary",
    "tea": "chai earl_grey matcha oolong",
    "coffee": "espresso latte cappuccino americano flat_white mocha cold_brew macchiato cortado",
    "soda": "cola coke pepsi fizzy_drink soft_drink",
    "fruit": """
        apple banana berry citrus grape kiwi mango melon peach pear pineapple cherry plum apricot
        papaya watermelon fig avocado
    """,
    "berry": "strawberry raspberry blueberry blackberry cranberry",
    "citrus": "orange lemon lime grapefruit tangerine clementine",
    "vegetable": """
        broccoli carrot spinach kale cabbage cauliflower aubergine courgette zucchini asparagus
        beetroot celery cucumber lettuce sprout onion leek
    """,
    "legume": "bean lentil chickpea pea",
    "sweets": "candy chocolate dessert fudge toffee caramel marshmallow",
    "dessert": """
        cake cheesecake ice_cream brownie cookie doughnut donut pudding tiramisu cupcake trifle
        mousse macaron eclair sundae baklava
    """,
}
INGREDIENTS = {
    "gluten": "wheat barley rye beer seitan spelt",
    "wheat": """
        bread pasta pizza croissant cake pastry couscous pancake biscuit cookie pretzel ramen muffin
        doughnut donut waffle noodle udon sandwich toastie panini scone pie cracker dumpling crepe
        brownie cupcake bulgur semolina calzone cinnamon_roll flour
    """,
    "lactose": "dairy",
    "milk": "cheese cream ice_cream yoghurt latte cappuccino milkshake",
    "cheese": """
        pizza cheeseburger cheesecake fondue quesadilla raclette lasagne lasagna alfredo tiramisu
        margherita
    """,
    "dairy": "latte cappuccino flat_white tzatziki panna_cotta",
    "egg": "quiche mayonnaise mayo meringue carbonara souffle hollandaise pavlova french_toast",
    "peanut": "peanut_butter satay pad_thai snickers kung_pao pb",
    "tree_nut": "marzipan praline baklava pesto frangipane",
    "hazelnut": "nutella",
    "sesame": "tahini hummus halva",
    "soy": "tofu edamame miso tempeh",
    "honey": "mead",
    "caffeine": "coffee energy_drink cola coke black_tea green_tea matcha red_bull",
    "sugar": "sweets soda",
    "carb": "bread pasta rice potato pizza sugar noodle fries risotto",
    "shellfish": "paella",
    "spicy": "chilli chili vindaloo jalapeno habanero sriracha wasabi kimchi hot_sauce",
    "tomato": "ketchup marinara gazpacho",
    "avocado": "guacamole",
    "chickpea": "hummus falafel",
    "oat": "porridge oatmeal granola",
}
FOODS = word_set(
    " ".join([*KINDS, *KINDS.values(), *INGREDIENTS, *INGREDIENTS.values()])
) | word_set("cilantro coriander garlic mushroom olive salad soup taco")
