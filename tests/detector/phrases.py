"""Short texts written for these tests, each with the encodings that it is usually stored in."""

WESTERN = "cp1252 mac-roman cp850"
CENTRAL = "cp1250 iso8859-2 cp852"
CYRILLIC = "cp1251 iso8859-5 cp855 mac-cyrillic"

PHRASES = {
    "de": (
        "Die Lieferung verzögert sich, weil die Straße für größere Lastwagen gesperrt ist.",
        f"{WESTERN} cp437 cp273",
    ),
    "fr": (
        "La réunion a été reportée à février, après la fermeture de l'entrepôt où nous étions.",
        f"{WESTERN} hp-roman8",
    ),
    "es": ("El envío llegará mañana por la tarde, según la dirección de la compañía.", f"{WESTERN} cp037"),
    "pt": (
        "A encomenda não chegou porque o caminhão ficou preso na estação de São João.",
        f"{WESTERN} cp860",
    ),
    "it": ("La società ha già spedito la merce, però il pacco arriverà soltanto lunedì.", WESTERN),
    "sv": ("Leveransen är försenad eftersom vägen till lagret är avstängd på måndag.", WESTERN),
    "da": (
        "Pakken bliver først sendt på lørdag, fordi vi mangler nøglen til værkstedet.",
        f"{WESTERN} cp865",
    ),
    "fi": ("Lähetys myöhästyy, koska tie varastolle on suljettu tänään yöllä.", WESTERN),
    "is": (
        "Sendingin kemur á þriðjudaginn því að vegurinn yfir heiðina er ófær.",
        "cp1252 cp861 mac-iceland",
    ),
    "pl": ("Przesyłka dotrze w środę, ponieważ ciężarówka zepsuła się pod Łodzią.", f"{CENTRAL} mac-latin2"),
    "cs": (
        "Zásilka přijde až ve čtvrtek, protože řidič musel zůstat ještě v Plzni.",
        f"{CENTRAL} mac-latin2",
    ),
    "sk": ("Zásielka môže prísť až vo štvrtok, pretože vodič musel počkať ďalší deň.", CENTRAL),
    "hu": ("A küldemény hétfőn érkezik, mert a jármű műszaki hibája késést okozott.", CENTRAL),
    "hr": ("Pošiljka će stići u četvrtak jer je vozač čekao između dva skladišta.", CENTRAL),
    "ro": ("Coletul va ajunge mâine dimineaţă, după ce şoferul încarcă marfa rămasă.", "cp1250 cp852"),
    "lt": (
        "Siunta vėluoja, nes vairuotojas turėjo grįžti į sandėlį dėl pamirštų dėžių.",
        "cp1257 cp775 iso8859-4",
    ),
    "lv": (
        "Sūtījums kavējas, jo ceļš uz noliktavu šodien ir slēgts līdz pusdienām.",
        "cp1257 cp775 iso8859-4",
    ),
    "et": ("Saadetis jõuab kohale ülehomme, sest lao töötajad on täna puhkusel.", "cp1257 cp775"),
    "tr": (
        "Gönderi yarın öğleden sonra ulaşacak, çünkü sürücü İzmir'de kaldı.",
        "cp1254 cp857 mac-turkish cp1026",
    ),
    "eo": ("La pakaĵo alvenos morgaŭ, ĉar la ŝoforo ankoraŭ atendas ĝin.", "iso8859-3"),
    "ru": (
        "Посылка задерживается, потому что дорога к складу закрыта. Ждём ответа.",
        f"{CYRILLIC} koi8-r cp866",
    ),
    "uk": (
        "Посилка затримується, бо дорогу до складу закрили. Її привезуть у неділю.",
        "cp1251 koi8-u cp1125",
    ),
    "bg": ("Пратката ще пристигне утре, защото пътят към склада беше затворен.", "cp1251 iso8859-5"),
    "sr": ("Пошиљка ће стићи у недељу, јер је возач чекао између два складишта.", "cp1251 iso8859-5"),
    "kk": ("Сәлемдеме ертең келеді, өйткені қоймаға баратын жол бүгін жабық тұр.", "kz1048 ptcp154"),
    "tg": ("Бор фардо мерасад, зеро роҳи анбор имрӯз баста аст ва ҷои ронанда холӣ аст.", "koi8-t"),
    "el": (
        "Άργησε η αποστολή, επειδή ο δρόμος προς την αποθήκη είναι κλειστός.",
        "cp1253 iso8859-7 cp737 cp869 mac-greek cp875",
    ),
    "he": ("המשלוח יגיע מחר בבוקר כי הדרך אל המחסן סגורה היום.", "cp1255 cp862 cp424"),
    "ar": ("ستصل الشحنة غدا لأن الطريق إلى المستودع مغلق اليوم.", "cp1256 iso8859-6 cp720"),
    "fa": ("بسته فردا مي رسد چون جاده انبار امروز بسته است و راننده برگشت.", "cp1256"),
    "th": ("พัสดุจะมาถึงในวันพรุ่งนี้ เพราะถนนไปคลังสินค้าปิดอยู่", "cp874"),
    "vi": (
        "Hàng se\u0303 đê\u0301n vào ngày mai vi\u0300 đươ\u0300ng tơ\u0301i kho bi\u0323 đóng.",
        "cp1258",
    ),
    "ja": ("倉庫への道路が閉鎖されているため、荷物は明日届きます。", "cp932 euc_jp iso2022_jp"),
    "zh": ("由于通往仓库的道路今天关闭，货物将在明天上午送到。", "gbk hz"),
    "zh-Hant": ("由於通往倉庫的道路今天關閉，貨物將在明天上午送到。", "cp950"),
    "ko": ("창고로 가는 길이 막혀서 물건은 내일 아침에 도착합니다.", "cp949 johab iso2022_kr"),
}


def phrase(language):
    return PHRASES[language][0]
