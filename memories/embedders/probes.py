"""Questions and answers from which a model's scale is measured.

Within a script, each pair is on its own subject; Spanish and Arabic stand for their groups.
Outside English a pair shares as few characters as it can, so that a model which only sees their
shapes does not pass for one that reads.
"""

from memories.text import Script

PROBES: dict[Script, list[tuple[str, str]]] = {
    Script.ENGLISH: [
        ("What instrument do I play?", "I have had cello lessons since school."),
        ("Which car do I drive?", "Bought a second-hand Volvo estate."),
        ("When is the rent due?", "The landlord wants the rent by the third."),
        ("What do I grow in the garden?", "My tomatoes and beans are coming up nicely."),
        ("Why did the build fail?", "The compiler ran out of memory during the build."),
        ("How do I take my tea?", "Drinks green tea with a little honey."),
        ("What is wrong with my eyes?", "The optician says that I am short-sighted."),
        ("Where was the wedding?", "We got married in a barn near Ghent."),
        ("Which team do I support?", "Has been a fan of Celtic football club for life."),
        ("What did I study?", "I have a degree in marine biology."),
        ("Do I have any pets?", "Our rabbit chewed through a cable again."),
        ("Who is my favourite author?", "Has read every novel by Ursula Le Guin."),
    ],
    Script.LATIN: [
        ("¿Qué mascota tengo?", "En casa hay un gato negro."),
        ("¿Cuál es mi profesión?", "Soy enfermera en un hospital."),
        ("¿Qué fruta me gusta?", "Siempre compro plátanos y peras."),
        ("¿Qué deporte practico?", "Los sábados juego al tenis."),
    ],
    Script.CJK: [
        ("我养了什么宠物？", "家里有一只小猫。"),
        ("我做什么工作？", "在医院当护士。"),
        ("我爱吃什么水果？", "每天都买香蕉和葡萄。"),
        ("好きなスポーツは？", "毎週テニスをしています。"),
        ("どんな楽器を弾きますか？", "ピアノを習っています。"),
    ],
    Script.HANGUL: [
        ("어떤 반려동물을 키우나요?", "집에 고양이가 있다."),
        ("직업이 무엇인가요?", "병원 간호사로 일한다."),
        ("좋아하는 과일은?", "매일 바나나를 먹는다."),
        ("어떤 운동을 하나요?", "주말마다 테니스를 친다."),
    ],
    Script.CYRILLIC: [
        ("Какой у меня питомец?", "Дома живёт рыжая кошка."),
        ("Кем я работаю?", "Я медсестра в больнице."),
        ("Какие фрукты я люблю?", "Часто ем бананы и груши."),
        ("Каким спортом я занимаюсь?", "По субботам играю в теннис."),
    ],
    Script.OTHER: [
        ("ما هو حيواني الأليف؟", "عندي قطة صغيرة."),
        ("ما هي مهنتي؟", "أعمل ممرضة في مستشفى."),
        ("أي فاكهة أحب؟", "آكل الموز كل يوم."),
        ("أي رياضة أمارس؟", "ألعب التنس يوم السبت."),
    ],
}
