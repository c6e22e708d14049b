"""What people tell a companion about, so that "what is my job?" finds "Works as a nurse".

On each line, a question that uses a word before the colon also looks for all the line's other words.
A Korean verb is written as its stem and a hyphen.
"""

_SUBJECTS = """
live home reside residence address 살- 집 거주 주소 거주지 : move apartment 이사
city town 도시 동네 : live home 살- 거주
hometown birthplace 고향 출신 : born grew 태어나- 자라-
work job occupation profession career employer 직업 직장 회사 일하- 근무 : company office employed 출근 취직
    다니-
school university college study major 학교 대학 대학교 전공 공부 : student degree graduate 학생 졸업
name called named nickname 이름 별명 성함 부르- : call
birthday born 생일 생신 태어나- 생년월일 : birth
age old 나이 : born aged 태어나-
like love enjoy favorite favourite prefer preference fond 좋아 선호 취향 최애 즐기- : fan adore
dislike hate detest 싫어 질색 : avoid
allergy allergic 알레르기 알러지 : intolerant intolerance
food eat dish meal cuisine diet 음식 먹- 요리 식단 : vegetarian vegan snack dessert pizza pasta sushi noodle
    cake 채식 간식
drink beverage 음료 음료수 마시- : coffee tea latte juice wine beer 커피 녹차 홍차 라떼 주스 와인 맥주
pet animal 반려동물 애완동물 동물 키우- 기르- : dog cat puppy kitten hamster rabbit parrot turtle 강아지
    고양이 반려견 반려묘 햄스터 토끼
dog puppy pup 강아지 개 반려견 :
cat kitten kitty 고양이 반려묘 냥이 :
family relative 가족 식구 : mother mom father dad parent sister brother son daughter wife husband 엄마 아빠
    부모님 동생 언니 누나 오빠 형 아들 딸
parent 부모 부모님 : mother mom father dad 엄마 아빠 어머니 아버지
mother mom mum 엄마 어머니 :
father dad 아빠 아버지 :
sibling 형제 자매 남매 : sister brother 동생 언니 누나 오빠 형
sister 여동생 언니 누나 :
brother 남동생 오빠 형 :
child children kid 자녀 아이 자식 : son daughter baby 아들 딸 아기
partner spouse marry married 배우자 애인 결혼 : wife husband girlfriend boyfriend wedding 아내 남편 여자친구
    남자친구
wife 아내 와이프 :
husband 남편 :
girlfriend 여자친구 여친 :
boyfriend 남자친구 남친 :
friend 친구 절친 : buddy
boss manager 상사 팀장 :
hobby pastime 취미 여가 : enjoy 즐기-
sport exercise workout 운동 스포츠 : gym running yoga swimming tennis soccer football basketball 헬스 달리기
    요가 수영 테니스 축구 농구
music song band singer 음악 노래 가수 : listen jazz album concert 듣- 재즈
instrument 악기 : piano guitar violin drum flute cello 피아노 기타 바이올린 드럼
book read novel 책 읽- 소설 독서 : author 작가
movie film 영화 : cinema
color colour 색 색깔 색상 : red blue green yellow purple pink 빨간색 파란색 초록색 노란색 보라색 분홍색
car drive vehicle 자동차 운전 :
travel trip vacation holiday 여행 휴가 : visit
health illness sick disease 건강 병 아프- 질환 : diagnosed asthma diabetes doctor 진단 천식 당뇨 병원
medicine medication pill drug 약 복용 : prescription 처방
language speak 언어 외국어 : fluent
afraid fear scared phobia 무섭- 무서워 두렵- 공포 : terrified
goal dream ambition 목표 꿈 : hope want
"""

# These fit almost any fact, so alone they do not make a memory relevant.
VAGUE = frozenset(
    """like love enjoy favorite favourite prefer live name called named work old want use make go take best
    good new long time day year first 좋아 싫어 살- 이름 가- 오- 보- 쓰-
    법 방법 곳 날 사람 시간""".split()  # noqa: SIM905
)


def _related() -> dict[str, tuple[str, ...]]:
    related: dict[str, tuple[str, ...]] = {}
    for line in _SUBJECTS.replace("\n    ", " ").strip().splitlines():
        asking, also = (part.split() for part in line.split(":"))
        for word in asking:
            related[word] = (*related.get(word, ()), *(other for other in asking + also if other != word))
    return related


RELATED = _related()
